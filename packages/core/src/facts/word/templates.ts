export * as Templates from "./templates"
import type { Fact } from "@tenure/schema/fact"
import { Cause } from "../mine/cause"
import { Detour } from "../mine/detour"
import { Invocation } from "../mine/invocation"
import { Lesson } from "./lesson"
import { Safety } from "./safety"

const MAX_NAMED_COMMANDS = 3
/** They change what a command prints. When it passes with one, it is flaky. */
const CHATTY =
  /^(?:-*(?:debug|verbos|quiet|silent|trace|tb|color|no-color|no-header|log|report|capture|nocapture)|RUST_(?:BACKTRACE|LOG)|FORCE_COLOR|NO_COLOR|PYTHON(?:UNBUFFERED|WARNINGS))/i
const PREPARES =
  /\b(?:install|ci|sync|build|build_ext|develop|gen|generate|codegen|migrate|up|setup|bootstrap|activate|submodule|configure)\b|^(?:nvm use|(?:source|\.) \S*env$)/

const ALL_OF = new Intl.ListFormat("en-GB", { type: "conjunction" })
const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" })

const quote = (text: string): string => `\`${text}\``

/** Words a detour without a model, if it is one of the plain cases. */
export function word(detour: Detour.Info): Lesson.Info | undefined {
  if (detour.guessed || isOfNoUse(detour)) return undefined
  if (!Detour.sameStart(detour.fault.run, detour.fix)) return otherCommand(detour)
  return addedVariables(detour) ?? changedOptions(detour) ?? setUp(detour)
}

/** The failure came from a wrong path or folder, or from a command that a later task would not run. */
export function isOfNoUse({ fault, fix }: Detour.Info): boolean {
  if (fault.run.folder !== fix.folder && !isMachineWide(fault)) return true
  if (fault.run.launcher.some((word, index) => isSameFile(word, fix.launcher[index] ?? ""))) return true
  if (fault.cause !== undefined) return false
  const moved = Detour.sameStart(fault.run, fix) && fault.run.rest.join() !== fix.rest.join()
  if (moved && fault.run.rest.map(Invocation.base).join() === fix.rest.map(Invocation.base).join()) return true
  return Cause.isMissingPath(fault.output) && !Detour.sameOperands(fault.run, fix)
}

/** As `tests/run.py` and `app/tests/run.py` are, seen from two folders. */
function isSameFile(a: string, b: string): boolean {
  const [short = "", long = ""] = [a, b].map(Invocation.plain).sort((x, y) => x.length - y.length)
  return (
    !Invocation.isInterpreter(short) &&
    short.includes("/") &&
    long.endsWith(`/${short.replace(/^\.\//, "")}`) &&
    short !== long
  )
}

/** A fact's whole text, from the failures that it is the fix for. */
export function text(fact: Pick<Fact.Info, "kind" | "triggers" | "folder">, advice: string): string {
  const commands = [...new Set(fact.triggers.map(({ command }) => command))].slice(0, MAX_NAMED_COMMANDS)
  const named = (fact.kind === "setup" ? ANY_OF : ALL_OF).format(commands.map(quote))
  const reasons = new Set(fact.triggers.flatMap(({ command, reason }) => (commands.includes(command) && reason) || []))
  const why = reasons.size > 0 ? ` (${[...reasons].slice(0, 2).join("; ")})` : ""
  const where = fact.folder ? `in ${quote(fact.folder)}` : "here"
  if (fact.kind === "proposed") return fact.folder ? `In ${quote(fact.folder)}: ${advice}` : advice
  if (fact.kind === "setup") return `If ${named} fails ${where}${why}, ${advice}`
  return `${named} ${commands.length > 1 ? "fail" : "fails"} ${where}${why}${advice.startsWith("use ") ? ";" : ""} ${advice}`
}

function isMachineWide({ cause }: Detour.Info["fault"]): boolean {
  return cause !== undefined && !cause.name?.includes("/") && ["program", "module", "version"].includes(cause.kind)
}

function lesson(
  detour: Detour.Info,
  own: Pick<Lesson.Info, "kind" | "advice" | "quoted"> & Partial<Lesson.Info>,
): Lesson.Info {
  const anywhere =
    isMachineWide(detour.fault) && !own.quoted.some((command) => /(?:^|[ =])(?:\.|[\w-]+[/\\])/.test(command))
  return {
    works: Invocation.start(detour.fix),
    needs: [],
    folder: anywhere ? undefined : Lesson.folderOf(detour),
    trigger: Lesson.triggerOf(detour),
    evidence: Lesson.evidenceOf(detour),
    ...own,
  }
}

function newVariables({ fault, fix }: Detour.Info): string[] {
  return fix.variables.filter((variable) => !fault.run.variables.includes(variable) && !CHATTY.test(variable))
}

function otherCommand(detour: Detour.Info): Lesson.Info | undefined {
  const { fault, fix } = detour
  const missing = Detour.isMissing(fault)
  const blamesTask =
    fault.cause === undefined && (Cause.isTaskFault(fault.output) || !Detour.sameOperands(fault.run, fix))
  if (!missing && (detour.edited || blamesTask || detour.steps.some(prepares))) return undefined
  const [before = "", after = ""] = [fault.run.launcher[0], fix.launcher[0]]
  const sameTail = fault.run.launcher.slice(1).join() === fix.launcher.slice(1).join()
  // Two scripts on standard input are not known to be the same.
  if (!missing && Invocation.isInterpreter(after) && Invocation.operands(fix).length + fix.launcher.length === 1)
    return undefined
  // Where the interpreter is at fault, the fact is about all that it runs.
  const whole =
    sameTail &&
    (fault.cause?.kind === "program" || (Invocation.isInterpreter(before) && !missing && isMachineWide(fault)))
  if (!whole && !missing && fault.cause?.kind === "version" && Invocation.isInterpreter(fault.run.launcher.at(-1)!))
    return undefined
  const works = whole ? after : Invocation.title(fix)
  const variables = whole ? [] : newVariables(detour).filter(Safety.showsValue)
  const command = [...variables, works].join(" ")
  const trigger = Lesson.triggerOf(detour, whole ? before : undefined)
  return lesson(detour, { kind: "command", works, trigger, advice: `use ${quote(command)}.`, quoted: [command] })
}

/** Nothing but the command changed, so what changed in the command is the fix. */
const isControlled = (detour: Detour.Info): boolean =>
  !detour.edited && !detour.steps.some(prepares) && Detour.sameOperands(detour.fault.run, detour.fix)

function addedVariables(detour: Detour.Info): Lesson.Info | undefined {
  const added = newVariables(detour)
  const needs = added.map(Invocation.nameOf).sort()
  const { cause } = detour.fault
  const explained =
    cause?.kind === "encoding"
      ? needs.some((name) => /^L[AC]|ENCODING|UTF8/.test(name))
      : needs.includes(cause?.name ?? "")
  if (added.length === 0 || !(explained || isControlled(detour))) return undefined
  const quoted = added.map((variable) => (Safety.showsValue(variable) ? variable : Invocation.nameOf(variable)))
  const listed = ALL_OF.format(quoted.map(quote))
  // Only some inputs meet a wrong encoding, so the command does not always fail.
  if (cause?.kind === "encoding") return lesson(detour, { kind: "setup", needs, quoted, advice: `set ${listed}.` })
  return lesson(detour, { kind: "variable", needs, quoted, advice: `unless you set ${listed}.` })
}

function changedOptions(detour: Detour.Info): Lesson.Info | undefined {
  const { fault, fix } = detour
  const before = Invocation.options(fault.run)
  const unknown = fault.cause?.kind === "option" ? fault.cause.name : undefined
  const isUnknown = (option: string): boolean => Invocation.nameOf(option) === unknown
  if (before.some(isUnknown) && !fix.rest.some(isUnknown)) {
    const advice = `with ${quote(unknown!)}; leave it out.`
    return lesson(detour, { kind: "option", advice, quoted: [] })
  }
  const added = Invocation.options(fix).filter(
    (option) => /^(?:--\w|-(?:mod|tags)\b|[A-Z])/.test(option) && !before.includes(option) && !CHATTY.test(option),
  )
  if (added.length === 0 || !isControlled(detour) || Cause.isTaskFault(fault.output)) return undefined
  const command = [...fix.launcher, ...added].join(" ")
  const needs = added.map(Invocation.nameOf).sort()
  return lesson(detour, { kind: "option", needs, quoted: [command], advice: `use ${quote(command)}.` })
}

const prepares = (step: Invocation.Info): boolean => PREPARES.test(Invocation.line(step).slice(0, 100))

/** Unless a failure called for it, it may be a package that some output talked the agent into. */
export const addsPackage = (step: Invocation.Info): boolean =>
  Invocation.installs(step) && Invocation.operands(step).some((word) => !/^\.|\.txt$/.test(word))

function setUp(detour: Detour.Info): Lesson.Info | undefined {
  const { fault } = detour
  const steps = detour.steps.filter(prepares)
  const wanted = spelling(fault.cause?.name?.split(".")[0] ?? "")
  const isWanted = (word: string): boolean => wanted !== "" && spelling(word.split(/[=<>]|(?<=.)@/)[0]!) === wanted

  const latest = steps.findLast(
    (step) => Invocation.installs(step) && step.rest.some((word) => spelling(word).includes(wanted)),
  )
  const named = latest?.rest.some(isWanted) ? latest : undefined
  const step = named ?? (steps.length === 1 && detour.steps.length === 1 && !detour.edited ? steps[0] : undefined)
  if (!step || (step.folder !== detour.fix.folder && !named)) return undefined
  if (!named && addsPackage(step)) return undefined
  if (!named && fault.cause === undefined && Cause.isTaskFault(fault.output)) return undefined
  const rest = Invocation.withoutQuiet(step.rest)
  const command = [
    ...step.launcher,
    ...(named ? rest.filter((word) => isWanted(word) || /^(?:-D|--(?:save-)?dev)$/.test(word)) : rest),
  ].join(" ")
  return lesson(detour, { kind: "setup", works: command, quoted: [command], advice: `run ${quote(command)} first.` })
}

const spelling = (name: string): string => name.toLowerCase().replaceAll(/[^a-z\d]/g, "")
