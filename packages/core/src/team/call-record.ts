export * as CallRecord from "./call-record"
import type { Team } from "@tenure/schema/team"
import type { Work } from "@tenure/schema/work"
import type { Member } from "../session/member"
import { Call } from "../side-call/call"

/** The purpose under which a machine books a side call that it makes for its team. */
export const FOR_TEAM = "team"

/** The team gets what a call cost, never its prompt, and the answer only if the question was its own. */
export const of = (row: Call.Row): Team.Call => ({
  ...Call.toInfo(row),
  ...(row.purpose !== FOR_TEAM && { text: undefined, error: undefined }),
  at: row.sent_at ?? row.at,
  charged: row.charged ?? undefined,
})

export const toResult = ({ id, text, model, tokens, cost, estimated, failure, error }: Team.Call): Work.Result => ({
  kind: "side_call",
  id,
  text,
  model,
  tokens,
  cost,
  estimated,
  // The team words the failure again, so it takes the cause alone.
  error: error?.slice(error.indexOf(": ") + 1).trim(),
  uncertain: failure === "lost",
})

export function toRow(call: Team.Call, member: Member.Info): Call.Row {
  const at = Math.floor(call.at)
  return {
    id: call.id,
    session: member.key,
    root: member.root,
    host: member.host,
    session_id: member.id,
    directory: member.directory,
    owner: member.owner,
    purpose: call.purpose,
    prompt: "",
    payload: "null",
    attempt: 1,
    at,
    not_before: at,
    deadline: at,
    sent_at: at,
    ended_at: at,
    state: call.failure ? "failed" : "answered",
    model: call.model ?? null,
    source: call.source,
    charged: call.charged ?? null,
    text: null,
    failure: call.failure ?? null,
    error: null,
    tokens: call.tokens ? JSON.stringify(call.tokens) : null,
    cost: call.cost ?? null,
    estimated: Number(call.estimated),
  }
}
