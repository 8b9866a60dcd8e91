export * as ClaudeCuts from "./cuts"
import { basename, dirname, join } from "node:path"
import { CommonReply } from "../hook/common-reply"
import type { Hook } from "../hook/hook"
import { Loose } from "../loose"

// What the mod and the service tell each other beyond Claude Code's own hook format, to cut the context.

export type Reply = CommonReply.Info & Pick<Hook.Say, "hidden" | "output">

export function read(payload: Loose.Fields): Pick<Hook.Reading, "tools" | "replaceable"> {
  const offers = Loose.list(payload.tools).map(Loose.fields)
  const hidden = offers.flatMap((offer) => (offer.hidden === true ? (Loose.text(offer.name) ?? []) : []))
  return {
    tools: offers.length > 0 ? { offers: offers.map(({ name, chars }) => ({ name, chars })), hidden } : undefined,
    replaceable: payload.replaceable === true,
  }
}

export const reply = (call: Hook.Call, say: Hook.Say): Reply => ({
  ...CommonReply.of(call, say),
  ...(say.hidden && { hidden: say.hidden }),
  ...(say.output !== undefined && { output: say.output }),
})

/** Claude Code keeps its own long outputs here, and removes them with the session. */
export function originals(session: string, transcripts: readonly string[]): string | undefined {
  const own = transcripts.find((path) => basename(path) === `${session}.jsonl`)
  return own && join(dirname(own), session, "tool-results")
}
