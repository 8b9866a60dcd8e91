export * as ModelRequest from "./model-request"
import type { Api } from "./current/api"
import type { Sessions } from "./sessions"
import type { ApiV1 } from "./v1/api"

/** The result of a tool call, as a request shows it to the model. */
export interface Result {
  readonly call: string
  readonly tool: string
  /** The index of its message. */
  readonly place: number
  readonly failed: boolean
  /** Absent when the result is not just text, such as an image. */
  readonly text: string | undefined
  /** Both edits last for this request only; opencode's stored history stays as it is. */
  readonly replace: (text: string) => void
  readonly append: (text: string) => void
}

/** One of the agent's requests, about to be sent, on either line of opencode. */
export interface Info {
  readonly session: Sessions.Info
  /** Oldest first. */
  readonly results: () => readonly Result[]
  /** opencode's own objects, for what only one line can do. */
  readonly native:
    | { readonly line: "2.x"; readonly request: Api.Request }
    | { readonly line: "1.x"; readonly messages: ApiV1.Message[] }
}
