export * as Replacer from "./replacer"
import { Marker } from "@tenure/rules/marker"
import { Recent } from "@tenure/rules/recent"
import { Redact } from "@tenure/rules/redact"
import { Splice } from "@tenure/rules/splice"
import type { Event } from "@tenure/schema/event"
import type { Tool } from "@tenure/schema/tool"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { ToolCall } from "../call/tool-call"
import type { Errors } from "../errors"
import { General } from "../setting/general"
import { Enrolment } from "./enrolment"
import { Output } from "./output"
import { CutLog } from "./saving/cut-log"
import { Release } from "./release"
import type { Marks } from "./saving/marks"
import { ContextSettings } from "./settings"
import { Subject } from "../session/subject"
import { Tools } from "./tools/tools"
import { View } from "./view"

const MAX_SESSIONS = 64
/** Here a view only has to notice a call that is made again, so it starts anew past this many outputs. */
const MAX_OUTPUTS = 50

/** Where an output's original is kept for the agent to read. */
export interface Original {
  readonly path: string
  /** Whether it is there now. */
  readonly save: Effect.Effect<boolean>
}

/** For a host that shows no request, but can defer a tool's definition and replace a result as it arrives. */
export interface Interface {
  /** The tools to defer. A resumed session gets those that it began with, or its cache would break. */
  readonly unused: (origin: Event.Origin) => Effect.Effect<ReadonlyArray<string>, Errors.Store>
  /** What the host has offered the session, and which of that it has deferred. */
  readonly offered: (
    origin: Event.Origin,
    offers: ReadonlyArray<Tool.Offer>,
    hidden: ReadonlyArray<string>,
  ) => Effect.Effect<void, Errors.Store>
  /** Hears each call. Gives the text to show for good, once the `original` is saved; without one the result stays. */
  readonly result: (
    origin: Event.Origin,
    call: ToolCall.Info,
    original?: Original,
  ) => Effect.Effect<string | undefined, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Replacer") {}

interface Held {
  readonly untouched: boolean
  view: View.Info
  /** The length of each tool that is still hidden. */
  hidden: Map<string, number>
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const tools = yield* Tools.Service
    const subjectOf = yield* Subject.make
    const sessions = new Map<string, Held>()
    yield* Release.atHandover("replacements", sessions)

    const open = Effect.fnUntraced(function* (origin: Event.Origin) {
      const subject = yield* subjectOf(origin)
      const { key } = subject.member
      const held = sessions.get(key) ?? {
        untouched: (yield* Enrolment.open(sql, origin, subject, subject.member.calls > 1)).untouched,
        view: View.make(),
        hidden: new Map<string, number>(),
      }
      return { ...subject, held: Recent.keep(sessions, key, held, MAX_SESSIONS) }
    })

    const mark = Effect.fnUntraced(function* (
      session: string,
      change: Pick<Marks.Info, "mechanism"> & Partial<Marks.Info>,
    ) {
      const row = { session, at: yield* Clock.currentTimeMillis, saved: 0, added: 0, recalls: 0, ...change }
      yield* sql`INSERT INTO context_mark ${sql.insert(row)}`
    })

    const log = (session: string, made: readonly CutLog.Entry[]) =>
      Effect.flatMap(Clock.currentTimeMillis, (at) => CutLog.add(sql, session, at, made))

    const wouldHide = ({ member, values, held }: Effect.Success<ReturnType<typeof open>>) =>
      !held.untouched && values.get(ContextSettings.pruneTools)
        ? tools.hidden(member.project, member.host)
        : Effect.succeed([])

    const unused: Interface["unused"] = Effect.fn("Replacer.unused")(function* (origin) {
      const session = yield* open(origin)
      const { member, values } = session
      const names = member.calls > 0 || values.get(General.shadow) ? [] : yield* wouldHide(session)
      return yield* Enrolment.settleDeferred(sql, member.key, names)
    })

    const offered: Interface["offered"] = Effect.fn("Replacer.offered")(function* (origin, offers, hidden) {
      const session = yield* open(origin)
      const { member, values, held } = session
      const names = new Set(values.get(General.shadow) ? yield* wouldHide(session) : hidden)
      held.hidden = new Map(offers.filter(({ name }) => names.has(name)).map(({ name, chars }) => [name, chars]))
      yield* Enrolment.noteOffers(sql, member.key, offers)
      const [known] =
        yield* sql`SELECT 1 AS known FROM context_mark WHERE session = ${member.key} AND mechanism = 'tools' LIMIT 1`
      const saved = [...held.hidden.values()].reduce((total, chars) => total + chars, 0)
      if (known || saved === 0) return
      yield* mark(member.key, { mechanism: "tools", at: 0, saved })
      if (!values.get(General.shadow)) yield* log(member.key, CutLog.entry("tools", held.hidden.size, saved))
    })

    const result: Interface["result"] = Effect.fn("Replacer.result")(function* (origin, call, original) {
      const { member, values, held } = yield* open(origin)
      const loaded = held.hidden.get(call.name)
      if (held.hidden.delete(call.name)) yield* mark(member.key, { mechanism: "tools", saved: -loaded!, recalls: 1 })
      if (held.untouched || !values.get(ContextSettings.trimOutput)) return undefined

      if (held.view.outputs.length >= MAX_OUTPUTS) held.view = View.make()
      const step = held.view.outputs.length
      const readsOriginal = call.input.includes(Marker.ORIGINAL_PREFIX)
      const arrival = { ref: String(step), step, gapChars: 0, call }
      const output =
        original && !readsOriginal
          ? View.trim(held.view, arrival, { pointers: false, marker: Marker.filed(original.path) })
          : View.adopt(held.view, { ...arrival, unreadChars: call.output.length }, undefined)
      if (output.undoes || readsOriginal)
        yield* mark(member.key, { mechanism: "trim", added: call.output.length, recalls: 1 })
      if (!original || !output.cut) return undefined

      const shadow = values.get(General.shadow)
      // Tenure writes no secret to disk, so an output with one could not be given back exactly.
      if (Redact.text(call.output) !== call.output || !(shadow || (yield* original.save))) {
        Output.show(output, undefined)
        return undefined
      }
      const saved = output.chars - output.shownChars
      yield* mark(member.key, { mechanism: "trim", saved })
      if (shadow) return undefined
      yield* log(member.key, CutLog.entry("trim", 1, saved))
      return Splice.apply(call.output, output.cut.splices)
    })

    return Service.of({ unused, offered, result })
  }),
)
