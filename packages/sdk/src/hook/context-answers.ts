export * as ContextAnswers from "./context-answers"
import { randomUUID } from "node:crypto"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import { FromEvent } from "@tenure/core/call/from-event"
import { Replacer } from "@tenure/core/context/replacer"
import type { Errors } from "@tenure/core/errors"
import type { Hook } from "@tenure/hosts/hook/hook"
import type { Watch } from "@tenure/hosts/hook/watch"
import { Marker } from "@tenure/rules/marker"
import type { Event } from "@tenure/schema/event"
import { Tool } from "@tenure/schema/tool"
import { Effect, Schema } from "effect"

const areOffers = Schema.is(Tool.Offers)

/** What a hook's reply does to the context, on a host whose dialect can defer tools and replace results. */
export const make = Effect.gen(function* () {
  const replacer = yield* Replacer.Service
  return Effect.fnUntraced(function* (
    { originals }: Hook.Dialect,
    watch: Watch.Info,
    reading: Hook.Reading,
    origin: Event.Origin,
  ): Effect.fn.Return<Hook.Say, Errors.Store> {
    const { moment, tools, events, replaceable } = reading
    if (moment === "tools") {
      const hidden = yield* replacer.unused(origin)
      return hidden.length > 0 ? { hidden } : {}
    }
    if (tools && areOffers(tools.offers)) yield* replacer.offered(origin, tools.offers, tools.hidden)
    const [start, end] = events
    if (!originals || start?.type !== "tool.start" || end?.type !== "tool.end") return {}
    const folder = replaceable ? originals(watch.session, Object.keys(watch.transcripts)) : undefined
    const path = folder && join(folder, `${Marker.ORIGINAL_PREFIX}${randomUUID().slice(0, 8)}.txt`)
    const original = path
      ? { path, save: Effect.isSuccess(Effect.try(() => Home.writePrivate(path, end.output))) }
      : undefined
    return { output: yield* replacer.result(origin, FromEvent.toolCall(start, end), original) }
  })
})
