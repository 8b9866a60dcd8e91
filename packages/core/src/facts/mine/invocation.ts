export * as Invocation from "./invocation"
import path from "node:path"
import type { Shell } from "../../call/shell"

/** One program run by a shell call, split into what would be the same in another task and what would not. */
export interface Info {
  /** From the top of the repository, if `anchored`; else from wherever the call started. */
  readonly folder: string
  readonly anchored: boolean
  /** `NAME=value`, exported ones included. */
  readonly variables: readonly string[]
  /** The program and the words that say what it is to do: `npm run build`, `python -m pytest`, `bin/test`. */
  readonly launcher: readonly string[]
  /** The other words. */
  readonly rest: readonly string[]
}

const set = (names: string): ReadonlySet<string> => new Set(names.split(" "))

const WRAPPERS = set("time env nice nohup command exec timeout gtimeout")
const WITH_SUBCOMMANDS = set(
  "npm pnpm yarn bun deno npx bunx uvx uv poetry pipenv pdm hatch conda pip pip3 make gmake just task rake cargo go " +
    "mvn mvnw gradle gradlew sbt dotnet swift mix bundle composer docker podman docker-compose git turbo nx " +
    "bazel flutter dart zig stack cabal rails brew apt apt-get gem source . corepack nvm playwright cypress prisma " +
    "golangci-lint",
)
const TAKES_A_COMMAND = set("run run-script exec compose x dlx npx bunx uvx corepack nextest")
/** They may stand before a subcommand, and do not change which job it does. */
const LEADING_OPTION = /^(?:-[qsB]|-j\d+|--quiet|--silent|--no-daemon)$/
/** The word after one of these is its value. */
const WITH_VALUE = set("--features -tags --profile --config --settings --project")
const INTERPRETER = /^(?:python|pypy|py|node|ruby|php|perl|bash|sh)[\d.]*(?:\.exe)?$/
/** A script that is a project's tool, as opposed to a script that one task is about. */
const RUNNER_SCRIPT =
  /^(?:run[_-]?)?(?:tests?|doctest|manage|setup|build|check|lint|ci|dev|gen(?:erate)?|bootstrap)(?:\.\w+)?$/
const TOOL_FOLDER = /^(?:\.\/)?(?:scripts?|bin|tools)\/[\w.-]+$/
const TEST_WORD =
  /(?:^|[^a-z]|py|run|vi|doc|unit|c|nex|nose)tests?(?![a-z])|[a-z]Tests?$|^(?:jest|mocha|rspec|tox|nox|phpunit|check)$/

export const base = (word: string): string => word.split(/[/\\]/).at(-1) ?? ""
export const tool = (word: string): string => base(word).replace(/\.(?:exe|bat|cmd)$/i, "")
export const isInterpreter = (word: string): boolean => INTERPRETER.test(base(word))
export const start = (run: Info): string => run.launcher.join(" ")
export const line = (run: Info): string => [...run.launcher, ...run.rest].join(" ")
export const words = (run: Info): string[] => [...run.variables, ...run.launcher, ...run.rest]
/** With its value where that is known to follow, as in `--features full`. `TARGET=linux` counts as one too. */
export const options = (run: Info): string[] => settings(run).filter(isOption)
export const operands = (run: Info): string[] => settings(run).filter((word) => !isOption(word))
export const runsTests = (run: Info): boolean => run.launcher.some((word) => TEST_WORD.test(base(word)))
export const installs = (run: Info): boolean => /\b(?:install|ci|sync|add|i)$/.test(start(run))
export const withoutQuiet = (words: readonly string[]): string[] =>
  words.filter((word) => !/^(?:-q+|--quiet|--silent)$/.test(word))
/** What a fact calls the command. How an install goes depends on what it installs. */
export const title = (run: Info): string =>
  installs(run) ? [...run.launcher, ...withoutQuiet(run.rest)].join(" ") : start(run)
/** Of `NAME=value`, `--option=value` or `--option value`. */
export const nameOf = (setting: string): string => setting.split(setting.startsWith("-") ? /[= ]/ : "=", 1)[0]!

const isOption = (word: string): boolean => /^(?:-|[A-Z][A-Z\d_]*=)/.test(word)
const settings = ({ rest }: Info): string[] =>
  rest.flatMap((word, at) => {
    if (WITH_VALUE.has(rest[at - 1] ?? "")) return []
    return WITH_VALUE.has(word) ? rest.slice(at, at + 2).join(" ") : word
  })

/** `./bin/test`, `bin\test` and `bin/test` are one command. */
export const plain = (command: string): string => command.replaceAll("\\", "/").replaceAll(/(^| )\.\/(?=\S+\/)/g, "$1")

export function startsWith(run: Info, command: string): boolean {
  return `${plain([...run.launcher, ...withoutQuiet(run.rest)].join(" "))} `.startsWith(`${plain(command)} `)
}

/** `directory` is where the command runs, if known: paths under it are made relative, so that a clone can use them. */
export function make(command: Shell.Command, folder: string, exported: readonly string[], directory?: string): Info {
  const local = (text: string): string => (directory ? relativeTo(directory, text) : text)
  const words = command.words.map(({ text }) => local(text))
  const variables = [...exported, ...command.variables.map(assignment)]
  while (words.length > 1 && WRAPPERS.has(words[0]!) && !words[1]!.startsWith("-")) {
    words.shift()
    while (/^\d|^\w+=/.test(words[0] ?? "")) variables.push(...words.splice(0, 1).filter((word) => word.includes("=")))
  }
  const afterOptions = words.findIndex((word, at) => at > 0 && !LEADING_OPTION.test(word))
  const leading = WITH_SUBCOMMANDS.has(tool(words[0] ?? "")) ? words.splice(1, afterOptions - 1) : []
  const length = launcherLength(words)
  const latest = new Map(variables.map((variable) => [nameOf(variable), local(variable)]))
  return {
    folder,
    anchored: directory !== undefined,
    variables: [...latest.values()],
    launcher: words.slice(0, length),
    rest: [...leading, ...words.slice(length)],
  }
}

/** The only expansions that a fact may hold. */
export const withoutKnownPaths = (text: string): string => text.replaceAll(/\$(?:PATH|HOME)\b|(?<=^|[ =:])~(?=\/)/g, "")

/** Without the quotes that it does not need. */
export const assignment = ({ text, value }: Shell.Word): string =>
  /^[\w@%+=:,./\\-]+$/.test(withoutKnownPaths(value)) ? value : text

function relativeTo(directory: string, word: string): string {
  const at = word.startsWith(directory) ? 0 : word.indexOf(`=${directory}`) + 1
  const tail = word.slice(at + directory.length)
  if (!word.startsWith(directory, at) || !/^(?:$|[/\\])/.test(tail)) return word
  const inner = path.posix.normalize(`.${tail.replaceAll("\\", "/")}`)
  return word.slice(0, at) + (inner.includes("/") || inner === "." ? inner : `./${inner}`)
}

function launcherLength(words: readonly string[]): number {
  const [program = "", second = ""] = words
  if (isInterpreter(program)) {
    if (second === "-m") return 2 + launcherLength(words.slice(2, 4))
    if (/^(?:gradlew|mvnw)$/.test(base(second))) return 1 + launcherLength(words.slice(1, 3))
    return second === "--test" || RUNNER_SCRIPT.test(base(second)) || TOOL_FOLDER.test(plain(second)) ? 2 : 1
  }
  // Without `run`, vitest watches for ever.
  if (tool(program) === "vitest" && second === "run") return 2
  if (tool(program) === "cargo" && second.startsWith("+")) return Math.min(words.length, 3)
  if (!WITH_SUBCOMMANDS.has(tool(program)) || !/^[\w.@]/.test(second)) return Math.min(words.length, 1)
  const at = TAKES_A_COMMAND.has(program) ? 1 : TAKES_A_COMMAND.has(second) ? 2 : undefined
  if (at === undefined || !/^[\w.@]/.test(words[at] ?? "")) return 2
  return at + launcherLength(words.slice(at, at + 4))
}
