import { expect, test } from "bun:test"
import { array, assert, constantFrom, jsonValue, property } from "fast-check"
import { Redact } from "../src/redact"
import { Scrub } from "../src/scrub"

const SEEDED = { seed: 7, numRuns: 3000 }
// Put together here, so that no scanner takes this file for a leak.
const BODY = "Zx81Qw".repeat(6)
const KEY = [
  "-----BEGIN RSA PRIVATE",
  "KEY-----\nProc-Type: 4,ENCRYPTED\nMIIEow+/=\nAAAA\n-----END RSA PRIVATE KEY-----",
].join(" ")

/** `§` stands for the secret. */
const FORMS: [string, string][] = [
  ["DB_PASSWORD=§ npm test", "pw-test-4471"],
  ['export PGPASSWORD="§"; psql', "two words"],
  ["$env:API_TOKEN = '§'", "hunter"],
  ["aws_secret_access_key = §", "wJal/K7+x"],
  ["STRIPE_KEY=§", "abc"],
  ["SMTP_PASS=§", "$ecret9"],
  ["password: §\r\nuser: me", "hunter2"],
  ['{"apiKey": "§", "max_tokens": 5}', 'a\\"b'],
  ['"{\\"client_secret\\":\\"§\\"}"', "abc def"],
  ["Server=db;Pwd=§;Database=shop", "hunter2"],
  ["deploy --api-key § --dry-run", "abc123"],
  ["deploy --token=§", "abc123"],
  ["mysql -uroot -p§ shop", "hunter2"],
  ["sshpass -p § ssh host", "hunter2"],
  ["docker login -u me -p § registry", "hunter2"],
  ["curl -u me:§ https://example.com", "hunter2"],
  ["curl -H 'Authorization: Bearer §' x", "abc.def"],
  ["Authorization: Basic §", "bWU6cHc="],
  ["X-Api-Key: §", "abc123"],
  ["Cookie: §", "sid=abc; theme=dark"],
  ["postgres://me:§@db:5432/shop", "p@ss/w"],
  ["redis://:§@cache", "hunter2"],
  ["https://example.com/?page=2&access_token=§&x=1", "abc123"],
  ["ALTER USER me WITH PASSWORD '§';", "hunter"],
  ["the password is § for now", "hunter22"],
  ["<password>§</password>", "hunter2"],
  ["- name: DB_PASSWORD\n  value: §", "hunter2"],
  ['<add key="ApiKey" value="§" />', "abc123"],
  ["define('DB_PASSWORD', '§');", "hunter2"],
  ['const apiKey: string = "§"', "abc123"],
  ["setx OPENAI_API_KEY §", "abc123"],
  ["FROM node\nENV NPM_TOKEN §", "abc123"],
  ["aws configure set aws_secret_access_key §", "wJal/K7+x"],
  ["client-key-data: §", "LS0tLS1C=="],
  ["openssl enc -pass pass:§ -in a", "hunter2"],
  ["keytool -list -storepass §", "hunter2"],
  ['{\\"auth\\": \\"§\\"}', "bWU6cHc="],
  ['{\\\\\\"password\\\\\\":\\\\\\"§', "hunter2"],
  ['{"log":"one\\n§\\ntwo"}', `ghp_${BODY}`],
  ['{"run":"cd db\\nmysql -p§ shop"}', "hunter2"],
  ['sh -c "PASSWORD=\\"§\\" make"', "abc\\nhunter2"],
  ['{\\"token\\":\\"§\\"}', "\\thunter2"],
  ["\x1b[1;32m§\x1b[0m", `ghp_${BODY}`],
  ["use § here", `sk-ant-api03-${BODY}`],
  ["use § here", `ghp_${BODY}`],
  ["use § here", `AKIA${"A1".repeat(8)}`],
  ["use § here", `eyJ${BODY}.eyJ${BODY}.${BODY}`],
  ["before\n§\nafter", KEY],
  ["cut short:\n§", KEY.replace("Proc-Type: 4,ENCRYPTED\n", "").slice(0, 45)],
  ["cut short:\n§", KEY.slice(0, 68)],
]
const filled = ([text, secret]: [string, string]) => text.replace("§", () => secret)
const quoted = (text: string, times: number): string => (times ? quoted(JSON.stringify([text]), times - 1) : text)

test.each(FORMS)("hides the secret in %j", (text, secret) => {
  expect(Redact.text(filled([text, secret]))).toBe(text.replace("§", Redact.MARK))
})

test.each([0, 1, 2])("hides each secret after each other one, in a text quoted %d times over", (times) => {
  const pairs = FORMS.flatMap((first) => FORMS.map((second) => [first, second] as const))
  const leaks = pairs.flatMap(([first, second]) =>
    ["\n", "\r\n"]
      .map((lineEnd) => Redact.text(quoted(filled(first) + lineEnd + filled(second), times)))
      .filter((result) =>
        /hunter|abc|def\b(?!ine)|words|ecret9|wJal|bWU6|LS0t|Zx8|A1A1|MIIE|4471|p@ss|dark/.test(result),
      ),
  )
  expect(leaks).toEqual([])
})

test.each([
  ["password: \\`hunter2\\`", "password: \\`[redacted]`"],
  ["token=abc,password: hunter2", "token=[redacted] [redacted]"],
  [
    '{"body":"\\u003cpassword\\u003ehunter2\\u003c/password\\u003e"}',
    '{"body":"\\u003cpassword\\u003e[redacted]\\u003c/password\\u003e"}',
  ],
  ['{"url":"postgres:\\/\\/me:hunter2@db"}', '{"url":"postgres:\\/\\/me:[redacted]@db"}'],
])("hides what runs together or is escaped in %j", (text, hidden) => expect(Redact.text(text)).toBe(hidden))

test.each([
  '{"input_tokens": 20, "max_tokens": 100, "token_count": 3}',
  "const token = await getToken(); password: string",
  'DB_PASSWORD=$DB_PASSWORD TOKEN="${CI_TOKEN}" API_KEY=$(cat key) npm test',
  "if (token === other) secret = load(name, 2)",
  "PWD=/home/me OLDPWD=/tmp",
  "git@github.com:acme/shop.git https://example.com:8080/@scope/name",
  "mkdir -p src && docker run -p 80:80 --password-stdin",
  "task-management-system-for-everyone 3f2a9c0d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b",
  "Please set DB_PASSWORD before running; env API_TOKEN missing",
  "<password>${env.PASSWORD}</password> usage: login <token> <user>",
  "- name: DB_PASSWORD\n  valueFrom:",
  "--- PASS: TestToken (0.00s)",
])("leaves %j alone", (text) => expect(Redact.text(text)).toBe(text))

const WORDS = [
  "password",
  "token",
  "_KEY",
  "--token",
  "Authorization",
  "Bearer ",
  "cookie",
  "://",
  "curl -u ",
  "mysql -p",
  "?key=",
  "is ",
  "setx ",
  " value",
  ">",
  "</",
  `ghp_${BODY}`,
  KEY.slice(0, 31),
]
const MARKS = [
  " ",
  " ",
  "=",
  "=",
  ":",
  '"',
  "'",
  "`",
  "\\",
  "@",
  "/",
  "\n",
  "\\n",
  '\\"',
  "$",
  ";",
  "a",
  "hunter22",
  "😀",
]
const tricky = array(constantFrom(...WORDS, ...MARKS), { maxLength: 30, size: "max" }).map((parts) => parts.join(""))
const origin = { id: "e", host: "h", session: "s", directory: "/d" }

test("redacting twice is redacting once", async () => {
  await assert(
    property(tricky, (text) => void expect(Redact.text(Redact.text(text))).toBe(Redact.text(text))),
    SEEDED,
  )
})

test("a cut text fits, and stays as it is when scrubbed again", async () => {
  const check = (text: string): void => {
    const once = Scrub.text(text.repeat(20), 500)
    expect(once.length).toBeLessThanOrEqual(500)
    expect(Scrub.text(once, 500)).toBe(once)
  }
  await assert(property(tricky, check), SEEDED)
})

test("a long output keeps its two ends and its length, and no half of a secret at a cut", () => {
  for (let lead = 7850; lead < 7910; lead++) {
    const output = `${"a".repeat(lead)} ghp_${BODY} ${"m ".repeat(50_000)}${KEY} ${"z".repeat(lead)}`
    const once = Scrub.event({ ...origin, type: "tool.end", call: "c", output })
    expect(once).toMatchObject({ output_chars: output.length, output: expect.stringMatching(/^a{7700}.*z{7700}$/s) })
    expect(JSON.stringify(once)).not.toMatch(/Zx8|AAAA|END RSA/)
    expect(Scrub.event(once)).toEqual(once)
  }
})

test("a tool's input keeps its shape, without its secrets", () => {
  const input = { command: "TOKEN=abc make", env: { DB_PASSWORD: "x", PORT: 80 }, headers: [{ Authorization: "y" }] }
  expect(Scrub.input(input)).toEqual({
    command: "TOKEN=[redacted] make",
    env: { DB_PASSWORD: Redact.MARK, PORT: 80 },
    headers: [{ Authorization: Redact.MARK }],
  })
})

test("a secret that a flag or a field beside it names is hidden", () => {
  expect(Scrub.input({ argv: ["psql", "--password", "x", "shop"], env: [{ name: "API_TOKEN", value: "y" }] })).toEqual({
    argv: ["psql", "--password", Redact.MARK, "shop"],
    env: [{ name: "API_TOKEN", value: Redact.MARK }],
  })
})

test("any input is bounded in depth and size, once and for all", async () => {
  const check = (input: unknown): void => {
    const once = Scrub.input(input as string)
    expect(JSON.stringify(once).length).toBeLessThanOrEqual(Scrub.MAX_INPUT_CHARS)
    expect(Scrub.input(once)).toEqual(once)
  }
  check(Array.from({ length: 100_000 }).reduce((inner) => [inner], 0))
  check(Array.from({ length: 100_000 }, (_, index) => ({ index })))
  check({ path: "a.ts", edits: Array.from({ length: 50 }, () => "x".repeat(10_000)) })
  check("\0".repeat(15_000))
  await assert(property(jsonValue(), check), { ...SEEDED, numRuns: 200 })
})
