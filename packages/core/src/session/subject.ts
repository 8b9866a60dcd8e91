export * as Subject from "./subject"
import type { Event } from "@tenure/schema/event"
import { Clock, Effect } from "effect"
import type { Errors } from "../errors"
import { Projects } from "../project/projects"
import { Member } from "./member"
import { Members } from "./members"
import { Settings } from "../setting/settings"
import type { Values } from "../setting/values"

/** The session that a host asks about, as it stands now. Its first event may not have arrived yet. */
export interface Info {
  readonly at: number
  readonly member: Member.Info
  readonly values: Values.Interface
}

export const make = Effect.gen(function* () {
  const members = yield* Members.Service
  const projects = yield* Projects.Service
  const settings = yield* Settings.Service
  return Effect.fnUntraced(function* (origin: Event.Origin): Effect.fn.Return<Info, Errors.Store> {
    const at = yield* Clock.currentTimeMillis
    const stored =
      (yield* members.find(Member.keyOf(origin))) ??
      Member.create(origin, (yield* projects.of(origin.directory)).id, at)
    const member = {
      ...stored,
      model: origin.model ?? stored.model,
      settings: Member.environmentOf(origin) ?? stored.settings,
    }
    return { at, member, values: yield* settings.values(member) }
  })
})
