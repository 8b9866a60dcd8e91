export * as Detour from "./detour"
import type { Attempt } from "./attempt"
import { Cause } from "./cause"
import { Invocation } from "./invocation"

/** A failure, and the later call that did the same job and worked. */
export interface Info {
  readonly failed: Attempt.Info
  readonly fault: Attempt.Fault
  readonly fixed: Attempt.Info
  /** With the variables that were exported on the way. */
  readonly fix: Invocation.Info
  /** The other programs that succeeded on the way. */
  readonly steps: readonly Invocation.Info[]
  /** The fix is only the next program that worked after one was missing. No template can tell if it does the same job. */
  readonly guessed: boolean
  /** Files changed on the way, so the fix may lie in them. */
  readonly edited: boolean
  readonly calls: number
  readonly tokens: number
}

/** How many calls after a failure its fix may come. */
export const WINDOW_CALLS = 30

const GUESS_CALLS = 4

/** Programs that do one job under two names. */
const TWINS = [
  ["grep", "rg", "ag"],
  ["find", "fd"],
  ["npm", "pnpm", "yarn", "bun"],
  ["pip", "pip3"],
  ["make", "gmake"],
]
const FILLER = new Set(["run", "exec", "x", "m", "bin", "sh", "py", "js", "usr"])

/** The way past the first of these attempts, if it failed and one of the others is that. */
export function from(attempts: readonly Attempt.Info[]): Info | undefined {
  const [failed, ...later] = attempts
  const fault = failed?.fault
  if (!failed || !fault) return undefined
  const guessed = !later.some(({ worked }) => worked.some((run) => isSameJob(fault, run)))
  const fits = (run: Invocation.Info): boolean => (guessed ? mayStandIn(fault, run) : isSameJob(fault, run))
  const at = later.slice(0, guessed ? GUESS_CALLS : undefined).findIndex(({ worked }) => worked.some(fits))
  const fixed = later[at]
  if (!fixed) return undefined
  const way = later.slice(0, at)
  const index = fixed.worked.findLastIndex(fits)
  const fix = fixed.worked[index]!
  const exported = way.flatMap((one) => (one.runs.length === 0 ? one.exported : []))
  const steps = [...way.flatMap(({ worked }) => worked), ...fixed.worked.slice(0, index)]
  const wasted = [failed, ...way]
  return {
    failed,
    fault,
    fixed,
    fix: { ...fix, variables: [...new Set([...exported, ...fix.variables])] },
    steps: steps.filter((step) => !onlyLooks(step) && !failed.runs.some((run) => sameLine(run, step))),
    guessed,
    edited: [...way, fixed].some((one) => one.changesFiles),
    calls: wasted.length,
    tokens: wasted.reduce((sum, one) => sum + one.tokens, 0),
  }
}

/** The command could not even start, so no edit and no other argument would have helped. */
export function isMissing({ run, cause }: Attempt.Fault): boolean {
  if (cause?.name === undefined || !["program", "task", "module", "mode"].includes(cause.kind)) return false
  return run.launcher.some((word) => word === cause.name || Invocation.base(word) === cause.name)
}

export const sameStart = (a: Invocation.Info, b: Invocation.Info): boolean =>
  Invocation.plain(Invocation.start(a)) === Invocation.plain(Invocation.start(b))

export const sameOperands = (a: Invocation.Info, b: Invocation.Info): boolean => targets(a).join() === targets(b).join()

/** Asks a program about itself or the files, and so changes nothing and proves nothing. */
export function onlyLooks(run: Invocation.Info): boolean {
  if (asksAboutItself(run)) return true
  return /^(?:git (?!submodule|lfs)|(?:e?grep|rg|ag|find|fd) )|^\S+ (?:-m pip )?(?:list|ls|show|freeze|ps|version|info) /.test(
    `${Invocation.start(run)} `,
  )
}

const sameLine = (a: Invocation.Info, b: Invocation.Info): boolean => Invocation.line(a) === Invocation.line(b)

/** A number is the value of an option, as in `-v 2`. */
const targets = (run: Invocation.Info): string[] =>
  Invocation.operands(run)
    .filter((word) => !/^\d+$/.test(word))
    .map((word) => (/\s/.test(word) ? word : Invocation.base(word)))

/** For its version, its help or its list of tasks, or what it would do. */
const asksAboutItself = (run: Invocation.Info): boolean =>
  run.rest.some((word) =>
    /^(?:--version|-V|--help|-h|--list(?:-?[tT]ests)?|--dry-run|--collect-only|--no-run)$/.test(word),
  ) || /^(?:(?:npm|pnpm|yarn|bun) run|\S+ (?:help|tasks))$|^g?make (?:\S+ )?-n\b/.test(Invocation.line(run))

function isSameJob(fault: Attempt.Fault, run: Invocation.Info): boolean {
  const failed = fault.run
  if (asksAboutItself(run) !== asksAboutItself(failed)) return false
  const same = sameOperands(failed, run)
  const bothTest = Invocation.runsTests(failed) && Invocation.runsTests(run)
  if (sameStart(failed, run)) return same || (bothTest && (fault.cause !== undefined || overlap(failed, run)))
  // Running a test's file with a bare interpreter often exits 0 without running one test.
  if (Invocation.runsTests(failed) !== Invocation.runsTests(run)) return same && isNamedBy(fault, run)
  if (bothTest) return same || overlap(failed, run) || isMissing(fault)
  if (areTwins(failed, run)) return same || isMissing(fault)
  return same && (isNamedBy(fault, run) || shareAWord(failed, run))
}

/** Only a project's own script or task: with any other tool the agent has most often just given up. */
function mayStandIn(fault: Attempt.Fault, run: Invocation.Info): boolean {
  const isOwn = /(?:^| )[\w.]+[/\\]|^(?:make|just|task|rake|\w+ run) /.test(Invocation.start(run))
  const isOtherJob =
    Invocation.runsTests(fault.run) && /^(?:build|lint|format|fmt|dev|start|install)$/.test(run.launcher.at(-1)!)
  return (
    isOwn &&
    !isOtherJob &&
    isMissing(fault) &&
    !onlyLooks(fault.run) &&
    !sameStart(fault.run, run) &&
    !Invocation.isInterpreter(run.launcher.at(-1)!)
  )
}

const isNamedBy = (fault: Attempt.Fault, run: Invocation.Info): boolean =>
  fault.cause?.kind !== "module" &&
  !Cause.isTaskFault(fault.output) &&
  !Invocation.isInterpreter(run.launcher.at(-1)!) &&
  // A program's own name is in any of its errors.
  !Invocation.startsWith(fault.run, Invocation.start(run)) &&
  fault.output.includes(Invocation.start(run))

function areTwins(a: Invocation.Info, b: Invocation.Info): boolean {
  const [first, second] = [a, b].map((run) => Invocation.tool(run.launcher[0]!).replace(/[\d.]+$/, ""))
  const related = first === second || TWINS.some((twins) => twins.includes(first!) && twins.includes(second!))
  const bothInstall = first !== second && [a, b].every((run) => Invocation.installs(run) && targets(run).length === 0)
  return related && (bothInstall || a.launcher.slice(1).join() === b.launcher.slice(1).join())
}

function shareAWord(a: Invocation.Info, b: Invocation.Info): boolean {
  const job = (run: Invocation.Info): string[] =>
    Invocation.base(run.launcher.at(-1)!)
      .split(/[^a-z]+/i)
      .filter((word) => word !== "" && !FILLER.has(word))
  return job(a).some((word) => job(b).includes(word))
}

/** `tests/a/test_b.py::C` and `a.test_b` name the same tests. */
function overlap(a: Invocation.Info, b: Invocation.Info): boolean {
  const names = (run: Invocation.Info): string[] =>
    Invocation.operands(run)
      .flatMap((word) => word.split(/[^\w-]+/, 20))
      .filter((name) => name.length > 3 && !/^(?:tests?|spec)$/.test(name))
  const others = new Set(names(b))
  return names(a).some((name) => others.has(name))
}
