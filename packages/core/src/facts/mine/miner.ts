export * as Miner from "./miner"
import type { ToolCall } from "../../call/tool-call"
import { Attempt } from "./attempt"
import { Detour } from "./detour"
import { Invocation } from "./invocation"

/** With the number of the call that it was in. */
export type Numbered<A> = A & { readonly call: number }

/** What a stretch of work shows. */
export interface Findings {
  readonly detours: readonly Detour.Info[]
  /** The first of each different command that worked, and the last of each different failure. */
  readonly worked: ReadonlyArray<Numbered<Invocation.Info>>
  readonly faults: ReadonlyArray<Numbered<Attempt.Fault>>
  /** The names of the files that the session wrote, which belong to its task. */
  readonly wrote: ReadonlySet<string>
}

/** Takes calls one at a time, and holds only the last few of them. */
export interface Interface {
  /** `earlier` marks a call from before the stretch: its failure may be fixed in it, and it counts for nothing else. */
  readonly add: (call: ToolCall.Info, place?: Attempt.Place, earlier?: boolean) => void
  /** The calls that follow are another agent's. */
  readonly part: () => void
  readonly finish: () => Findings
}

/** Of each kind of finding. A real session has a few dozen. */
const MAX_FINDINGS = 500

export function make(): Interface {
  const window: Attempt.Info[] = []
  const before = new WeakSet<Attempt.Info>()
  const detours: Detour.Info[] = []
  const worked = new Map<string, Numbered<Invocation.Info>>()
  const faults = new Map<string, Numbered<Attempt.Fault>>()
  const wrote = new Set<string>()
  const exported = new Set<string>()
  let calls = 0

  const advance = (): void => {
    const detour = window[0]?.fault && detours.length < MAX_FINDINGS ? Detour.from(window) : undefined
    if (detour && !before.has(detour.fixed)) detours.push(detour)
    window.shift()
  }
  const part = (): void => {
    while (window.length > 0) advance()
    exported.clear()
  }

  const note = ({ fault, worked: runs }: Attempt.Info): void => {
    const call = calls++
    if (fault && faults.size < MAX_FINDINGS)
      faults.set(`${Invocation.start(fault.run)} ${fault.key}`, { ...fault, call })
    for (const run of runs.slice(0, MAX_FINDINGS - worked.size)) {
      const variables = [...exported, ...run.variables]
      const shape = [
        run.folder,
        Invocation.title(run),
        ...[...variables, ...Invocation.options(run)].map(Invocation.nameOf),
      ].join(" ")
      if (!worked.has(shape)) worked.set(shape, { ...run, variables, call })
    }
  }

  return {
    add: (call, place, earlier = false) => {
      const attempt = Attempt.of(call, place)
      if (earlier) before.add(attempt)
      else note(attempt)
      for (const name of attempt.wrote) wrote.add(name)
      for (const variable of attempt.exported.slice(0, MAX_FINDINGS - exported.size)) exported.add(variable)
      if (window.push(attempt) > Detour.WINDOW_CALLS) advance()
    },
    part,
    finish: () => {
      part()
      return { detours, worked: [...worked.values()], faults: [...faults.values()], wrote }
    },
  }
}

export function mine(calls: Iterable<ToolCall.Info>, place?: Attempt.Place): Findings {
  const miner = make()
  for (const call of calls) miner.add(call, place)
  return miner.finish()
}
