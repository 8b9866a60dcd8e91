export * as ToolCall from "./tool-call"

export type Kind = "shell" | "read" | "edit" | "write" | "search" | "other"

/** A finished tool call, in the one vocabulary that live sessions and recorded runs share. */
export interface Info {
  readonly kind: Kind
  readonly name: string
  /** The command for a shell call; else the arguments as JSON. */
  readonly input: string
  readonly output: string
  readonly exit?: number
  /** The host itself reported a failure. */
  readonly error?: boolean
}
