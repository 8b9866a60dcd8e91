export * as ApiV1 from "./api"
import { ModelName } from "../model-name"
import type { Usage } from "../usage"

// The part of opencode 1.x's plugin API that the shim uses.

export interface Model {
  readonly providerID: string
  readonly modelID: string
  readonly variant?: string
}

export interface MessageInfo extends Partial<Model> {
  readonly id: string
  readonly sessionID: string
  readonly role: string
  readonly agent?: string
  /** On a user's message. An assistant's has the model's fields itself. */
  readonly model?: Model
  tools?: Record<string, boolean>
}

export interface ToolState {
  readonly status: string
  readonly input?: unknown
  readonly output?: string
  readonly error?: string
  readonly metadata?: { readonly exit?: unknown; readonly truncated?: boolean }
  readonly time?: { readonly compacted?: number }
}

export interface Part extends Usage.Reported {
  readonly id: string
  readonly type: string
  readonly sessionID: string
  readonly messageID: string
  readonly text?: string
  readonly synthetic?: boolean
  readonly tool?: string
  readonly callID?: string
  readonly state?: ToolState
}

export interface Message {
  readonly info: MessageInfo
  readonly parts: readonly Part[]
}

export interface Failure {
  readonly name: string
  readonly data?: { readonly message?: string; readonly statusCode?: number }
}

export interface Event {
  readonly type: string
  readonly properties: {
    readonly sessionID?: string
    readonly info?: MessageInfo
    readonly part?: Part
    readonly error?: Failure
    readonly status?: { readonly type: string; readonly message?: string }
  }
}

export interface Call {
  readonly sessionID: string
  readonly callID: string
  readonly tool: string
}

type Hook<Input, Output = unknown> = (input: Input, output: Output) => unknown

export interface Hooks {
  readonly config?: Hook<{
    command?: Readonly<Record<string, { readonly template: string; readonly description?: string } | undefined>>
    readonly mcp?: Readonly<Record<string, unknown>>
    readonly agent?: Readonly<Record<string, { readonly prompt?: string } | undefined>>
  }>
  readonly event?: Hook<{ readonly event: Event }>
  readonly "chat.message"?: Hook<
    { readonly sessionID: string },
    { readonly message: MessageInfo; readonly parts: Part[] }
  >
  readonly "chat.params"?: Hook<{ readonly sessionID: string; readonly agent: string; readonly message: MessageInfo }>
  readonly "experimental.chat.messages.transform"?: Hook<unknown, { readonly messages: Message[] }>
  readonly "experimental.chat.system.transform"?: Hook<{ readonly sessionID?: string }, { readonly system: string[] }>
  readonly "experimental.session.compacting"?: Hook<{ readonly sessionID: string }>
  readonly "tool.definition"?: Hook<{ readonly toolID: string }, { readonly description: string }>
  readonly "tool.execute.before"?: Hook<Call, { readonly args: unknown }>
  readonly "tool.execute.after"?: Hook<
    Call & { readonly args: unknown },
    { output?: string; readonly metadata?: ToolState["metadata"] } | undefined
  >
  readonly "command.execute.before"?: Hook<
    { readonly command: string; readonly sessionID: string },
    { readonly parts: Prompt["parts"][number][] }
  >
  readonly dispose?: Hook<unknown>
}

type Request<Body = undefined, Data = unknown> = (options: {
  readonly path?: { readonly id: string }
  readonly body?: Body
  readonly throwOnError?: true
}) => Promise<{ readonly data: Data }>

interface Prompt {
  readonly agent?: string
  readonly model?: Omit<Model, "variant">
  readonly variant?: string
  readonly tools?: Record<string, boolean>
  readonly parts: readonly { readonly type: "text"; readonly text: string; readonly synthetic?: boolean }[]
}

export interface Rule {
  readonly permission: string
  readonly pattern: string
  readonly action: string
}

export interface Agent {
  readonly name: string
  readonly permission: readonly Rule[]
}

export interface Client {
  readonly app: { readonly agents: Request<undefined, readonly Agent[]> }
  readonly tui: { readonly showToast: Request<{ readonly message: string }> }
  readonly session: {
    readonly get: Request<undefined, { readonly parentID?: string }>
    readonly create: Request<{ readonly parentID: string; readonly title: string }, { readonly id: string }>
    readonly prompt: Request<Prompt>
    readonly promptAsync: Request<Prompt>
    readonly abort: Request
    readonly delete: Request
  }
}

export interface Input {
  readonly directory: string
  readonly client: Client
}

/** `opencode run`, which ends with its one turn. Flags may come before the command. */
export const isHeadless = (): boolean => process.argv.slice(2).includes("run")

export const nameOf = ({ providerID, modelID, variant }: Model): string =>
  ModelName.format({ providerID, id: modelID, variant })

export const sessionOf = ({ properties }: Event): string | undefined =>
  properties.sessionID ?? properties.part?.sessionID ?? properties.info?.sessionID
