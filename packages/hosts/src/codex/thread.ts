export * as CodexThread from "./thread"
import { basename } from "node:path"
import type { Tokens } from "@tenure/schema/tokens"
import { Draft } from "../draft"
import { Loose } from "../loose"
import { CodexUsage } from "./usage"

/** What the lines of a rollout so far say about its thread. */
export interface State {
  session: string
  /** The first `session_meta` was seen. Later ones are copied from ancestors. */
  introduced?: boolean
  parent?: string
  /** The oldest known thread that this one was forked from. */
  ancestor?: string
  directory?: string
  headless?: boolean
  model?: string
  turn?: string
  /** The running total of the last `token_count`. */
  total?: Tokens
  /** This Codex writes a record for each response, so the running totals are not needed. */
  recorded?: boolean
  /** Commands whose end is reported, and whose result as the model reads it is still to come. */
  ended: string[]
}

const TIME_ORDERED = /^[\da-f]{8}-[\da-f]{4}-7/

export const begin = (path: string): State => ({
  session: basename(path).replace(/^rollout-(?:[\d-]{10}T[\d-]{8}-)?|\.jsonl(?:\.zst)?$/g, ""),
  ended: [],
})

export function introduce(meta: Loose.Fields, state: State): void {
  const id = Loose.text(meta.id) ?? state.session
  const forkedFrom = Loose.text(meta.forked_from_id)
  if (state.introduced) {
    if (id === state.ancestor) state.ancestor = forkedFrom ?? id
    return
  }
  const spawn = Loose.fields(Loose.fields(Loose.fields(meta.source).subagent).thread_spawn)
  const root = Loose.text(meta.session_id)
  state.introduced = true
  state.session = id
  state.ancestor = forkedFrom
  state.parent = (root === id ? undefined : root) ?? Loose.text(meta.parent_thread_id ?? spawn.parent_thread_id)
  state.directory = Loose.text(meta.cwd)
  state.headless = meta.source === "exec"
}

/** A fork may begin with a copy of its parent's turns. Their IDs start with the time, which is before the fork's own. */
export const isReplaying = ({ ancestor, session, turn = "" }: State): boolean =>
  ancestor !== undefined && TIME_ORDERED.test(session) && TIME_ORDERED.test(turn) && turn < session

export function record(payload: Loose.Fields, state: State): Draft.Info[] {
  const request = Loose.text(payload.response_id)
  if (!request || !Loose.isFields(payload.usage)) return []
  state.recorded = true
  if ((payload.thread_id ?? state.session) !== state.session) return []
  const [id, model] = [Draft.id(state.session, "step.end", request), Loose.text(payload.model) ?? state.model]
  return [{ type: "step.end", id, request, model, tokens: CodexUsage.tokens(payload.usage) }]
}

/** A `token_count` is written again, unchanged, whenever the rate limits change. */
export function count(info: Loose.Fields, state: State): Draft.Info[] {
  const [stated, latest] = [info.total_token_usage, info.last_token_usage].map((usage) =>
    Loose.isFields(usage) ? CodexUsage.tokens(usage) : undefined,
  )
  const [before, last] = [state.total, latest ?? stated]
  if (state.recorded || !last) return []
  const total = stated ?? (before ? CodexUsage.add(before, last) : last)
  state.total = total
  // A fork's total goes on from its parent's.
  const tokens = before ? (CodexUsage.growth(before, total) ?? last) : state.ancestor ? last : total
  if (CodexUsage.sum(tokens) === 0) return []
  // A copy that cannot be told as one gets the ID that it has in the ancestor, and so counts once.
  const request = `${total.input}.${total.cache_read}.${total.output}`
  const id = Draft.id(state.ancestor ?? state.session, "step.end", request)
  return [{ type: "step.end", id, request, model: state.model, tokens }]
}
