export * as Release from "./release"
import { Effect } from "effect"
import { Handovers } from "../handover/handovers"
import { Member } from "../session/member"
import { Members } from "../session/members"

/** Lets go of what is held in memory for a family once it is handed over: outputs are large, and not redacted. */
export const atHandover = Effect.fnUntraced(function* (
  name: string,
  held: Map<string, unknown>,
): Effect.fn.Return<void, never, Handovers.Service | Members.Service> {
  const members = yield* Members.Service
  const handovers = yield* Handovers.Service
  handovers.learn(`release ${name}`, (handover) =>
    Effect.map(members.families([Member.keyOf(handover)]), (family) => family.forEach(({ key }) => held.delete(key))),
  )
})
