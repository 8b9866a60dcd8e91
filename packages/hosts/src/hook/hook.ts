export * as Hook from "./hook"
import type { Draft } from "../draft"

/** One call of a hook, as the host made it. */
export interface Call {
  /** The JSON object that the host sent. Nothing about its shape is promised: read it through `Loose`. */
  readonly payload: Readonly<Record<string, unknown>>
  /** The hook's name as given at install (`tenure hook HOST EVENT`), for a host whose payloads do not carry it. */
  readonly event?: string
}

/**
 * What a hook's reply can do.
 * `start`: give the system text. `prompt`, `result`: add text to the user's prompt, or to a tool's result.
 * `tools`: name the tools to defer. `stop`: nothing, but the turn or the session is over. `none`: nothing.
 */
export type Moment = "start" | "prompt" | "result" | "tools" | "stop" | "none"

export interface Reading {
  readonly origin: Draft.Origin
  readonly moment: Moment
  /** In order, and not yet redacted. One that the transcript holds too has the same ID there, and the first stays. */
  readonly events: readonly Draft.Info[]
  /** The session's transcript files. The service follows them from now on, off the hook's path. */
  readonly transcripts?: readonly string[]
  /** The transcript knows more than this hook, such as an exit code: read it first, on the hook's path. `stop` always does. */
  readonly transcriptFirst?: boolean
  /** At `start`: the history that the host brings back holds the system text already. */
  readonly resumed?: boolean
  /** The tools that the host could defer, not yet checked, and those that it has. */
  readonly tools?: { readonly offers: unknown; readonly hidden: readonly string[] }
  /** At `result`: the reply can replace the call's output for good. */
  readonly replaceable?: boolean
}

/** What Tenure has to say. The service fills in only what suits the moment. */
export interface Say {
  /** At `start`: the system text. At `prompt` and `result`: nudges and fixes, joined. For the model. */
  readonly context?: string
  /** For the user, not for the model. */
  readonly notice?: string
  /** At `result`: end the turn, for this reason. A host that cannot do so passes on `notice` alone. */
  readonly stop?: string
  /** At `tools`: the tools that the project does not use. */
  readonly hidden?: readonly string[]
  /** At `result`: what the model reads in place of the output. */
  readonly output?: string
}

/**
 * How a host's hooks speak. Both functions are pure and import no Effect, since `tenure hook` runs `read` itself when
 * the service is down.
 */
export interface Dialect {
  /** Nothing for a hook that is of no use, or that belongs to another host. */
  readonly read: (call: Call) => Reading | undefined
  /** The JSON that the host gets. Asked only when there is something to say; else the reply is `{}`. */
  readonly reply: (call: Call, say: Say) => object
  /** How long after its last hook the host may still write to the transcript. The hand-over waits that long. */
  readonly settleMs?: number
  /** The folder in the host's own history for the originals of replaced outputs. The agent may read it unasked. */
  readonly originals?: (session: string, transcripts: readonly string[]) => string | undefined
}
