export * as PiTranscript from "./transcript"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { PiMessage } from "./message"
import { PiPaths } from "./paths"

export interface State {
  origin?: Pick<Event.Origin, "session" | "directory">
  /** A fork begins with a copy of its source's entries, which were paid for there. */
  forkedAt?: number
}

function header(line: Loose.Fields, state: State): [] | undefined {
  const [session, directory] = [Loose.text(line.id), Loose.text(line.cwd)]
  if (!session || !directory) return undefined
  state.origin = { session, directory }
  state.forkedAt = line.parentSession ? Loose.time(line.timestamp) : undefined
  return []
}

/** The file is a tree, and every branch of it counts. */
function events(line: Loose.Fields, state: State, detail: Transcript.Detail): Event.Info[] | undefined {
  if (line.type === "session") return header(line, state)
  const { origin, forkedAt = 0 } = state
  const at = Loose.time(line.timestamp)
  if (!origin || !at) return undefined
  if (at < forkedAt) return []
  const drafts =
    line.type === "message"
      ? PiMessage.drafts(origin.session, Loose.fields(line.message))
      : PiMessage.ofEntry(origin.session, line)
  return drafts
    .filter((draft) => detail === "all" || draft.type === "step.end")
    .map((draft) => Draft.complete(PiPaths.NAME, origin, { at, ...draft }))
}

export const format: Transcript.Format<State> = {
  roots: (env) => [PiPaths.sessions(env)],
  glob: "**/*.jsonl",
  usageMarks: ['"usage"', '"session"'],
  begin: () => ({}),
  events,
}
