export * as SecretForms from "./secret-forms"

// Each pattern starts at a keyword and either looks a bounded way ahead or keeps what it scans, so time is linear.
const source = String.raw

/** How the name of something secret ends. `max_tokens` and `token_count` do not end so. */
const NAME = source`(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd?|auth|pat|dsn)|secret|token|credentials?|(?:api|access|account|auth|private|secret|signing|encryption|license|master|session|subscription)[_.-]?key)(?:[_-](?:base|value|data|prod|dev|test|\d{1,2}))?`
const NAME_HINT = source`pass|pw|auth|[_.-]pat|dsn|secret|token|credential|key`
/** Code that only points at a secret: a variable, a call, a type or a keyword. */
const REFERENCE = source`\$\(|\$\{\{|(?:\$\{\w{1,64}\}|\$[a-z_]{1,64}|true|false|null|none|nil|undefined|string|str|await|new)(?![^\s"'\x60,;)}\\])|process\.env|os\.environ|[a-z_.]{1,64}\((?:[)"']|[a-z_.]{1,64}[=,)])`
/** A quote may be escaped. Searching the unescaped line is not enough: there a `\n` would end the value early. */
const ESCAPE = source`\\{0,3}`
const QUOTE = source`(?:${ESCAPE}["'])`
const QUOTED = source`"(?!\s)(?:[^"\\\n]|\\.){1,512}"|'(?!\s)[^'\n]{1,512}'|\\"(?!\s)[^"\n]{1,512}\\"`
const BARE = source`(?:${ESCAPE}["'\x60])?[^\s"'\x60;&|{[\\=>:,)}][^\s"'\x60;&|]*`
const VALUE = source`(?!${QUOTE}?(?:${REFERENCE}))(${QUOTED}|${BARE})`
const SPACE = source`[ \t]{0,16}`
/** A word also starts after an escaped line break, as in a JSON log, and after a terminal's colour code. */
const START = source`(?:\b|\\[nrt]|\[[\d;]{1,16}m)`
const TYPE = source`(?:: ?(?:string|&?str)(?= ?=))`
const IS = source`${QUOTE}?\]?${SPACE}(?:=>|:=|=|:)${SPACE}`

const ISSUED = [
  source`tenure_[\w-]{43}`,
  source`sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,}`,
  source`sk-(?=[a-zA-Z_-]{0,40}\d)[\w-]{20,}`,
  source`[sr]k_(?:live|test)_\w{16,}`,
  source`(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|dop_v1|shpat|lin_api|sbp)_(?=[a-z_]{0,40}[A-Z\d])[A-Za-z\d]{20}\w*`,
  source`(?:glpat|xox[abeprs]|xapp|xai|pplx|pypi)-(?=[a-z-]{0,40}[A-Z\d])[\w-]{20,}`,
  source`(?:AKIA|ASIA)[A-Z\d]{16,}`,
  source`AIza[\w-]{30,}`,
  source`(?:ya29|SG)\.[\w.-]{30,}`,
  source`AGE-SECRET-KEY-\w{20,}`,
  source`eyJ[\w-]{8,512}\.eyJ[\w.-]{8,}`,
]

interface Rule {
  /** Cheap, and true of any text that the pattern matches. */
  readonly hint: string
  readonly pattern: RegExp
}

const rule = (hint: string, pattern: string, flags: string = "gi"): Rule => ({
  hint,
  pattern: new RegExp(pattern, flags),
})

const RULES: readonly Rule[] = [
  // A key whose end was cut off goes as far as the text still looks like one.
  rule(
    "key",
    source`()(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,16384}?-----END [A-Z ]{1,48}-----|-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----[\w\s+/=\\:,-]*)`,
    "g",
  ),
  rule(
    source`sk-|tenure_|k_[lt]|gh[pousr]_|github_|npm_|hf_|gsk_|whsec|dop_|shpat|lin_|sbp_|glpat|xox|xapp|xai-|pplx|pypi-|akia|asia|aiza|ya29|sg\.|eyj`,
    source`(${START})(${ISSUED.join("|")})`,
    "g",
  ),
  rule(
    "://",
    source`(://[^\s/:@"']{0,128}:)(?!\$\{?\w{1,64}\}?@|\d{1,5}/)([^\s"']{1,256})(?=@[^\s@/"']{1,256}(?:[\s/"']|$))`,
  ),
  rule("://", source`(://)([\w-]{20,256})(?=@)`),
  rule("://", source`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]+)`),
  rule("key|sig", source`([?&](?:key|sig|(?:x-amz-|x-goog-)?signature)=)([\w%+/=.-]{8,})`),
  rule(
    "auth",
    source`(authorization${IS}${QUOTE}?(?:(?:bearer|basic|token|digest|apikey) )?)(?!(?:bearer|basic|token|digest|apikey) |${REFERENCE})([\w.~+/=-]{4,})`,
  ),
  rule("bearer", source`(bearer )(?=[a-z._-]{0,64}\d)([\w.~+/=-]{8,})`),
  rule("cookie", source`(cookie${IS}${QUOTE}?)([\w.-]{1,64}=[^\r\n"'\\]+)`),
  rule(NAME_HINT, source`((?:${NAME}|;pwd|"auth(?=${ESCAPE}")|key-data)${TYPE}?${IS})${VALUE}`),
  rule("</", source`(${NAME}>)(?!\$\{)([^<>\s]{1,512})(?=</)`),
  // A name and its value as two fields, as two arguments of a call, or as two words of a command.
  rule("value", source`(${NAME}${QUOTE}?,?\s{1,64}${QUOTE}?value${IS})${VALUE}`),
  rule(
    "define|env|property|header",
    source`((?:define|setenv|setproperty|header)\(${QUOTE}[\w.-]{0,64}?${NAME}${QUOTE}, ?)(${QUOTED})`,
  ),
  rule(
    "set|env ",
    source`((?:config(?:ure)? set|${START}set(?:x|env| -[gux]{1,3})|^env) [\w./@:-]{0,64}?${NAME} )${VALUE}`,
    "gim",
  ),
  rule("pass", source`(\s-(?:pass(?:in|out)? pass:|(?:src|dest)?(?:store|key)pass ))${VALUE}`, "g"),
  rule("key", source`(_KEY${IS})${VALUE}`, "g"),
  rule("pass", source`(\bPASS=)${VALUE}`, "g"),
  rule(
    "pass|secret|token|key",
    source`(--(?:[a-z]{1,24}-){0,3}(?:pass(?:word|wd|phrase)?|secret|token|(?:api|access|secret)-?key)[ \t]{1,16})(?!-)${VALUE}`,
  ),
  rule(
    "pass|secret|token|key",
    source`((?:password|passphrase|secret|token|api key) (?:is |to )?)(?=["'\x60]?[a-z_!@#-]{0,32}\d)(?=[^\s"']{6}|["'][^\s"']{6})${VALUE}`,
  ),
  rule("password|identified", source`((?:password|identified by) )('[^'\s]{1,256}')`),
  rule("curl", source`(${START}curl\b[^\n|;]{0,512}?\s(?:-u|--user)[ =]?["']?[^\s:"']{0,128}:)(?!\$)([^\s"']+)`, "g"),
  rule("mysql|mariadb", source`(${START}(?:mysql|mariadb)[^\n|;&]{0,256}?\s-p)${VALUE}`, "g"),
  rule(
    "sshpass|login|mongo|redis-cli",
    source`(${START}(?:sshpass -p|(?:login|mongosh)\b[^\n|;&]{0,256}?\s-p|redis-cli[^\n|;&]{0,256}?\s-a) ?)${VALUE}`,
    "g",
  ),
]

const hints = (rules: readonly Rule[]): RegExp =>
  new RegExp([...new Set(rules.flatMap(({ hint }) => hint.split("|")))].join("|"))
const ANY_HINT = hints(RULES)
const HINTS = RULES.map((one) => hints([one]))
const SECRET_NAME = new RegExp(source`(?:${NAME}|^(?:pass|auth)|authorization|cookie)$`, "i")

/** The patterns that may match in a text. In each, the first group stays and the second is the secret. */
export function likelyIn(text: string): RegExp[] {
  const lower = text.toLowerCase()
  if (!ANY_HINT.test(lower)) return []
  return RULES.filter((_, index) => HINTS[index]!.test(lower)).map(({ pattern }) => pattern)
}

/** Whether what is kept under this key of an object is a secret. */
export const isName = (name: string): boolean => SECRET_NAME.test(name) || name.endsWith("_KEY")
