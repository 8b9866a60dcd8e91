export * as Safety from "./safety"
import { Redact } from "@tenure/rules/redact"
import { SecretForms } from "@tenure/rules/secret-forms"
import { Invocation } from "../mine/invocation"

const MAX_COMMAND_CHARS = 120
const MAX_COMMAND_WORDS = 10
const MAX_VALUE_CHARS = 60

/** With no quote, pipe, redirect or substitution, a command is what it seems and can carry no sentence. */
const PLAIN = /^(?:[\w@%+=:,./ -]|\\(?=[\w.]))+$/

const DESTRUCTIVE = new RegExp(
  String.raw`(?:^|[ /:_.-])(?:rm|rmdir|rimraf|rd|erase|del|delete|remove|unlink|shred|dd|mkfs|mv|kill|pkill|killall|shutdown|reboot|` +
    "drop|dropdb|truncate|destroy|purge|prune|wipe|nuke|reset|flush|flushall|flushdb|clean|uninstall|down|rollback|" +
    "push|publish|deploy|release|apply|chmod|chown|stash|checkout|restore|rebase|commit)(?:$|[ /:_.=-])",
  "i",
)
/** Runs as someone else, or reaches beyond the machine. */
const REACHING =
  /(?:^|[ /])(?:sudo|su|doas|eval|curl|wget|nc|ncat|ssh|scp|rsync|ftp|telnet|crontab|iwr|irm|iex|invoke-\w+|runas)(?:\.exe)?(?:$| )|:\/\/|index-url|registry|\bgit\+/i
/** Gets past a check by turning it off. */
const BYPASS =
  /force|insecure|unsafe|danger|skip|ignore|bypass|disable|no-?verify|no-?check|no-?sandbox|break-system|trusted-host|passWithNo|deselect|(?:^| )-f(?:$| )/i
/** Gets past a check by rewriting what it checks. */
const REWRITING =
  /update[-_:]?(?:snap|golden|expect)|(?:snapshots?|insta|golden)[-_:]update|(?:^| )(?:update=|-u(?:$| )|--?update\b)|bless|=overwrite|(?:--|:)(?:fix|write)\b/i
/** Loads other code, sends traffic elsewhere or turns a check off, whatever its value. */
const HIJACKING_VARIABLE =
  /^(?:LD_PRELOAD|DYLD_INSERT|BASH_ENV|ENV$|PROMPT_COMMAND|GIT_SSH|HUSKY|PYTHONSTARTUP)|PROXY|INDEX|REGISTRY|TLS|(?<!OPEN)SSL|OPENSSL_(?:CONF|MODULES|ENGINES)|--(?:require|import)/i
const ONE_TASK =
  /(?:^|[ =:])\/(?:private\/)?(?:tmp|var\/folders)\b|\.\.\/|::|\b(?=[a-f]*\d)[\da-f]{7,}\b|\d{5,}|\/Temp\/|repro|scratch|\.ssh|\.aws/i
const TEST_FILE = /^test_.+\.py$|[._](?:test|spec)\.\w+$/

/** Why a command, or a part of one, must not stand in a fact. `wrote` holds the names of the task's own files. */
export function objection(command: string, wrote: ReadonlySet<string>): string | undefined {
  const words = command.split(" ")
  if (command.length > MAX_COMMAND_CHARS || words.length > MAX_COMMAND_WORDS) return "it is too long"
  if (holdsSecret(command)) return "it holds a secret"
  if (!PLAIN.test(Invocation.withoutKnownPaths(command))) return "it is not a plain command"
  const risk = danger(command)
  if (risk) return risk
  const isOwn = (word: string): boolean => wrote.has(Invocation.base(word)) || TEST_FILE.test(Invocation.base(word))
  return ONE_TASK.test(Invocation.plain(command)) || words.some(isOwn) ? "it is true of one task only" : undefined
}

/** A backslash parts folders on Windows and vanishes in a POSIX shell, so a command is read both ways. */
export const danger = (command: string): string | undefined =>
  dangerAsWritten(command.replaceAll("\\", "/")) ?? dangerAsWritten(command.replaceAll("\\", ""))

function dangerAsWritten(command: string): string | undefined {
  if (DESTRUCTIVE.test(command.replaceAll(/--release\b|\b[A-Z_]+=/g, ""))) return "it is destructive"
  if (REACHING.test(command.replaceAll(/\w+:\/\/(?:localhost|127\.0\.0\.1)(?=[:/][\w/]*(?: |$))/g, "")))
    return "it reaches beyond the project"
  const variables = command.split(" ").filter((word) => /^[A-Za-z_]\w*=|^[A-Z][A-Z\d_]+$/.test(word))
  if (BYPASS.test(command) || REWRITING.test(command) || variables.some((word) => HIJACKING_VARIABLE.test(word)))
    return "it turns a safeguard off"
  return undefined
}

export const holdsSecret = (text: string): boolean => text.includes(Redact.MARK) || Redact.text(text) !== text

/** Of `NAME=value` or `--option=value`, by the name. */
export const setsSecret = (setting: string): boolean =>
  setting.includes("=") &&
  (SecretForms.isName(Invocation.nameOf(setting)) ||
    /(?:PASS|SECRET|TOKEN|KEY|AUTH|CRED|SALT|PIN\b)[^=]*=/i.test(setting))

/** Whether a fact may give a variable's value. Otherwise it gives the name alone. */
export function showsValue(variable: string): boolean {
  const name = Invocation.nameOf(variable)
  const value = variable.slice(name.length + 1)
  // A path or an option is made of words, as `/usr/lib/jvm/java-21-openjdk-amd64` is.
  const parts = value.split(/^(?:--|[/~$]|[A-Z]:\\)/.test(value) ? /[/\\.:=-]/ : /[/.:]/)
  const looksRandom = parts.some((part) => part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part))
  if (setsSecret(variable) || looksRandom) return false
  return value.length <= MAX_VALUE_CHARS && !value.includes(" ") && objection(variable, new Set()) === undefined
}
