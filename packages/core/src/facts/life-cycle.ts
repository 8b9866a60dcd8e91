export * as LifeCycle from "./life-cycle"
import type { Fact } from "@tenure/schema/fact"
import type { Attempt } from "./mine/attempt"
import { Detour } from "./mine/detour"
import { Invocation } from "./mine/invocation"
import type { Miner } from "./mine/miner"
import type { Lesson } from "./word/lesson"
import { Prose } from "./word/prose"
import { Templates } from "./word/templates"

export type Source = Pick<Fact.Evidence, "host" | "session" | "at">

const MAX_EVIDENCE = 5
const MAX_TRIGGERS = 8
const ID_CHARS = 10

/** Lessons that give the same advice share an ID, whatever their wording. So they merge, and stay forgotten. */
export function idOf(project: string, identity: readonly unknown[]): string {
  return Bun.SHA256.hash(JSON.stringify([project, ...identity]), "hex").slice(0, ID_CHARS)
}

export const idOfOwn = (project: string, text: string): string =>
  idOf(project, ["user", text.toLowerCase().replace(/\.$/, "")])

export function idOfLesson(project: string, lesson: Omit<Lesson.Info, "quoted" | "evidence">): string {
  const { kind, works = "", needs, folder, trigger } = lesson
  // Whether a proposed fact names the failing command is a matter of wording.
  const quoted = Prose.quotedIn(lesson.advice).filter((command) => !` ${trigger.command} `.includes(` ${command} `))
  const advice =
    kind === "proposed" ? quoted.toSorted() : kind === "option" && needs.length === 0 ? trigger.error : needs
  // One variable may be what several commands lack, and an install is the same however pip is started.
  const command = kind === "variable" ? "" : Invocation.plain(works).replace(/^(?:python3? -m )?pip3? /, "pip ")
  return idOf(project, [kind, command, advice, folder ?? ""])
}

/** The fact as it stands once this lesson is merged into it. */
export function taught(known: Fact.Info | undefined, project: string, lesson: Lesson.Info, source: Source): Fact.Info {
  // An import may bring sessions from before the one that retired it.
  if (known?.state === "forgotten" || (known?.state === "retired" && source.at < known.at)) return known
  const { kind, works, needs, folder, trigger } = lesson
  const earlier = known?.state === "active" ? known.triggers : []
  const triggers = (earlier.some((one) => isSame(one, trigger)) ? earlier : [...earlier, trigger]).slice(-MAX_TRIGGERS)
  const repeated = known?.evidence.some(({ host, session }) => host === source.host && session === source.session)
  const evidence = repeated ? known!.evidence : [...(known?.evidence ?? []), { ...source, ...lesson.evidence }]
  return {
    id: idOfLesson(project, lesson),
    project,
    text: Templates.text({ kind, triggers, folder }, lesson.advice),
    advice: lesson.advice,
    kind,
    state: "active",
    works,
    needs,
    folder,
    triggers,
    files: known?.files ?? [],
    checkout: known?.checkout,
    evidence: evidence.slice(-MAX_EVIDENCE),
    uses: (known?.uses ?? 0) + Number(!repeated),
    at: Math.max(known?.at ?? 0, source.at),
  }
}

/** The same fact in another project, under the ID that it would have been given there. */
export function moved(fact: Fact.Info, project: string): Fact.Info {
  const [trigger] = fact.triggers
  const id = trigger
    ? idOfLesson(project, { ...fact, advice: fact.advice ?? "", trigger })
    : idOfOwn(project, fact.text)
  return { ...fact, project, id }
}

export const retired = (fact: Fact.Info, retired_for: string, at: number): Fact.Info => ({
  ...fact,
  state: "retired",
  retired_for,
  at,
})

/** Whether this is a failure that the trigger stands for. */
export const fires = (trigger: Fact.Trigger, fault: Attempt.Fault): boolean =>
  trigger.error === fault.key && Invocation.startsWith(fault.run, trigger.command)

export const holdsIn = (fact: Fact.Info, run: Invocation.Info): boolean => (fact.folder ?? run.folder) === run.folder

/** What a later session, which did not teach the fact, makes of it: followed, narrowed, retired or left as it is. */
export function reviewed(fact: Fact.Info, findings: Miner.Findings, source: Source): Fact.Info {
  if (fact.state !== "active" || fact.works === undefined || source.at < fact.at) return fact
  const worked = findings.worked.filter((run) => holdsIn(fact, run) && !Detour.onlyLooks(run))
  const faults = findings.faults.filter(({ run }) => holdsIn(fact, run))
  const followed = worked.some((run) => follows(fact, run))
  const broken = faults.find((fault) => isGone(fact, fault, worked) || (!followed && breaks(fact, fault, findings)))
  if (broken) return retired(fact, `\`${Invocation.start(broken.run)}\` failed in a later session`, source.at)
  if (isInVain(fact, faults, worked))
    return retired(fact, `\`${fact.works}\` did not help in a later session`, source.at)

  const isRefuted = (trigger: Fact.Trigger): boolean =>
    !fact.triggers.some((one) => one.command === trigger.command && faults.some((fault) => fires(one, fault))) &&
    worked.some((run) => refutes(fact, trigger, run))
  const triggers = fact.triggers.filter((trigger) => !isRefuted(trigger))
  if (triggers.length === 0)
    return retired(fact, `\`${fact.triggers[0]?.command}\` worked in a later session`, source.at)
  if (triggers.length === fact.triggers.length && !followed) return fact
  const text = Templates.text({ ...fact, triggers }, fact.advice ?? fact.text)
  return { ...fact, triggers, text, ...(followed && { uses: fact.uses + 1, at: source.at }) }
}

const isSame = (a: Fact.Trigger, b: Fact.Trigger): boolean => a.command === b.command && a.error === b.error

const has = (run: Invocation.Info, name: string): boolean =>
  [...run.variables, ...run.rest].some((setting) => Invocation.nameOf(setting) === name)

const follows = (fact: Fact.Info, run: Invocation.Info): boolean =>
  Invocation.startsWith(run, fact.works!) && fact.needs.every((name) => has(run, name))

/** A command that the advice names could not start, and never did in that session. */
function isGone(fact: Fact.Info, fault: Attempt.Fault, worked: readonly Invocation.Info[]): boolean {
  if (!Detour.isMissing(fault) || fact.triggers.some((trigger) => fires(trigger, fault))) return false
  const start = Invocation.plain(Invocation.start(fault.run))
  const isNamed = Invocation.plain(fact.works ?? "") === start || fact.advice?.includes(`\`${start}\``) === true
  return (
    (isNamed || (fault.cause?.kind === "program" && follows(fact, fault.run))) &&
    !worked.some((run) => Detour.sameStart(run, fault.run))
  )
}

/** The set-up step was run, and its failure came again and stayed. */
function isInVain(fact: Fact.Info, faults: Miner.Findings["faults"], worked: Miner.Findings["worked"]): boolean {
  const step = fact.kind === "setup" ? worked.find((run) => follows(fact, run)) : undefined
  const stays = (fault: Attempt.Fault): boolean => !worked.some((run) => Detour.sameStart(run, fault.run))
  return (
    step !== undefined &&
    faults.some(
      (fault) => fault.call > step.call && stays(fault) && fact.triggers.some((trigger) => fires(trigger, fault)),
    )
  )
}

/** A test that fails is the task's affair. The advice is wrong when it fails as before, or had to be replaced. */
function breaks(fact: Fact.Info, fault: Attempt.Fault, { detours }: Miner.Findings): boolean {
  if (!follows(fact, fault.run)) return false
  const isReplaced = (detour: Detour.Info): boolean =>
    detour.fault.key === fault.key && Templates.word(detour)?.kind === "command" && follows(fact, detour.fault.run)
  return detours.some(isReplaced) || (fact.needs.length > 0 && fact.triggers.some((trigger) => fires(trigger, fault)))
}

/** Whether a command that the fact says fails has worked without the fix. */
function refutes(fact: Fact.Info, trigger: Fact.Trigger, run: Invocation.Info): boolean {
  // "If it fails, do this" stays true while it does not fail.
  if (fact.kind === "setup" || (fact.kind === "proposed" && fact.works === trigger.command)) return false
  if (!Invocation.startsWith(run, trigger.command)) return false
  // A bare interpreter runs any one-liner, even when it cannot run the project.
  const isOneLiner = /^-[ce]?$/.test(run.rest[0] ?? "-") && run.launcher.length === 1
  if (Invocation.isInterpreter(trigger.command) && isOneLiner && !trigger.error.startsWith("program")) return false
  if (fact.kind === "option" && fact.needs.length === 0) return has(run, trigger.error.replace("option ", ""))
  return fact.needs.length > 0 ? !fact.needs.some((name) => has(run, name)) : !follows(fact, run)
}
