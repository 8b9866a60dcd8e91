export * as Cause from "./cause"

/** A failure that lies in the project's set-up and not in the task. */
export interface Info {
  readonly kind: "program" | "task" | "module" | "variable" | "option" | "version" | "encoding" | "service" | "mode"
  /** What is missing or unknown. The output chose it, so it is not to be trusted. */
  readonly name?: string
}

const END_CHARS = 3000
const NAME = String.raw`['"\x60]?(?<name>[\w@./\\:+-]{1,60}?)['"\x60]?`
const END = String.raw`(?=\.?(?:[\s;,]|$))`
const VARIABLE = String.raw`['"\x60$]?\b(?<name>[A-Z][A-Z\d]{0,20}(?:_[A-Z\d]{1,20}){1,5})\b['"\x60]?`

const REASONS: Record<Info["kind"], (name?: string) => string> = {
  program: () => "not found",
  task: () => "no such task",
  module: (name) => (name ? `no module ${name}` : "a module is missing"),
  variable: (name) => `${name ?? "a variable"} is not set`,
  option: () => "unknown option",
  version: () => "wrong version",
  encoding: () => "text encoding",
  service: () => "connection refused",
  mode: () => "not executable",
}

const SOURCES: ReadonlyArray<readonly [Info["kind"], string]> = [
  ["program", `command not found: ${NAME}${END}`],
  ["program", `(?:^|: )${NAME}: (?:command )?not found$`],
  ["program", String.raw`^\S{0,40}sh: (?:line \d{1,6}: )?${NAME}: No such file or directory`],
  ["program", String.raw`^(?:zsh|\(eval\)):(?:\d{1,6}:)? no such file or directory: ${NAME}$`],
  ["program", `${NAME} is not recognized as `],
  ["program", "launch: Executable doesn't exist"],
  ["mode", String.raw`^\S{0,40}sh: (?:line \d{1,6}: |\d{1,6}: )?${NAME}: Permission denied`],
  ["task", `(?:[Mm]issing script:|No rule to make target|no such (?:sub)?command:|Script not found) ${NAME}${END}`],
  ["task", `(?:Command|Task) ${NAME} not found`],
  ["module", `(?:No module named|Cannot find (?:module|package)|cannot load such file --) ${NAME}${END}`],
  [
    "variable",
    `${VARIABLE}:? (?:environment variable )?(?:is not (?:set|defined)|not set|is (?:required|missing|unset))`,
  ],
  ["variable", `${VARIABLE}:? (?:environment variable )?(?:must be (?:set|defined)|unbound variable)`],
  ["variable", `(?:KeyError:|[Mm]issing|[Ee]nv(?:ironment)? var(?:iable)?(?: not found)?:?) ${VARIABLE}`],
  [
    "option",
    `(?:[Uu]nrecognized|[Uu]nknown|no such|unexpected) (?:arguments?|option|flag):? (?=.?-)${NAME}(?=[=\\s.]|$)`,
  ],
  [
    "version",
    String.raw`^\s{0,4}SyntaxError: |'module' object has no attribute|UnsupportedClassVersionError|EBADENGINE|engine "node" is incompatible`,
  ],
  ["version", String.raw`requires (?:Python|[Nn]ode(?:\.js)?|go|rustc) (?:version )?[>\d]`],
  ["version", String.raw`error\[E0554\]|invalid (?:target|source) release|release version \d{1,3} not supported`],
  ["encoding", "Unicode(?:En|De)codeError: 'ascii'"],
  ["service", "ECONNREFUSED|[Cc]onnection refused"],
]
/** Cheap, and true of every line that a pattern matches. Most outputs have none, and a hook may be waiting. */
const HINT =
  /not (?:found|recog|set|defined|load|find)|no (?:such|rule|module|attr)|denied|missing|required|requires|unset|must be|unbound|Error|env(?:ironment)? var|unrecognized|unknown|unexpected|EBADENGINE|release|Executable|refused/i
const PATTERNS = SOURCES.map(([kind, source]) => [kind, new RegExp(source, "m")] as const)

const TASK_FAULT =
  /AssertionError|\bassert(?:ion)?\b|\b[1-9]\d{0,5} (?:tests? )?fail(?:ed|ing|ures?)\b|^(?:--- )?FAIL(?:ED)?\b|\bExpected\b|error(?:\[E\d+\]| TS\d+)/m
const MISSING_PATH = /no such file or directory|file or directory not found|does not exist|ENOENT|not a git repository/i
const ANY_ERROR =
  /^(?:E +)?[\w.]{0,80}(?:Error|Exception)\b|^\W{0,4}(?:error|fatal|FAIL|FAILED|ERROR|Traceback)\b|npm (?:ERR!|error)|: \*\*\* /m

/** The part of an output in which a command says why it failed. */
export function ends(output: string): string {
  const text = output.length > 2 * END_CHARS ? `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}` : output
  return Bun.stripANSI(text).replaceAll("\r", "")
}

export function of(output: string): Info | undefined {
  if (!HINT.test(output)) return undefined
  const text = output
    .split("\n")
    .filter((line) => HINT.test(line))
    .join("\n")
  for (const [kind, pattern] of PATTERNS) {
    const match = pattern.exec(text)
    if (!match) continue
    return { kind, name: match.groups?.name }
  }
  return undefined
}

/** In Tenure's own words. The name is given only if the agent wrote it too, so that no output adds words of its own. */
export function reason({ kind, name }: Info, commandWords: readonly string[]): string {
  return REASONS[kind](commandWords.find((word) => word === name))
}

export const key = ({ kind, name }: Info): string => (name === undefined ? kind : `${kind} ${name}`)

/** A test or a compiler ran, and found fault with the code. */
export const isTaskFault = (text: string): boolean => TASK_FAULT.test(text)
/** A wrong path or working directory, which says nothing about the next session. */
export const isMissingPath = (text: string): boolean => MISSING_PATH.test(text)
export const showsError = (text: string): boolean => ANY_ERROR.test(text) || TASK_FAULT.test(text)
