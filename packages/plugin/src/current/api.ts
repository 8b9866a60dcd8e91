export * as Api from "./api"
import type { ModelName } from "../model-name"
import type { Usage } from "../usage"

// The part of opencode 2.x's plugin API that the shim uses. Its own types would bring Effect and a second schema.

export interface Text {
  readonly type: string
  readonly text?: string
}

export interface Part extends Text {
  readonly id?: string
  readonly name?: string
  readonly input?: unknown
  readonly result?: { readonly type: string; readonly value: unknown }
}

export interface Message {
  readonly id?: string
  readonly role: string
  readonly content: readonly Part[]
}

export interface Request {
  readonly sessionID: string
  readonly agent: string
  readonly model: ModelName.Ref
  system: Text[]
  messages: Message[]
  tools: Record<string, { readonly description: string; readonly input: unknown }>
}

export interface Failure {
  readonly type?: string
  readonly message: string
  readonly status?: number
}

export interface Call {
  readonly sessionID: string
  readonly id: string
  readonly tool: string
  readonly input: unknown
}

export interface Output {
  readonly content?: string | readonly Text[]
  readonly metadata?: { readonly exit?: unknown }
}

export interface SessionHooks {
  readonly prompt: { readonly sessionID: string; readonly prompt: { readonly text: string } }
  readonly context: Request
  readonly compaction: Request
  readonly generate: Request
  readonly retry: { readonly sessionID: string; readonly error: Failure; decision: { readonly retry: boolean } }
}

export interface ToolHooks {
  readonly "execute.before": Call
  readonly "execute.after": Call & { readonly result?: Output; readonly error?: Failure }
}

export interface Event {
  readonly type: string
  readonly created: number
  readonly location?: { readonly directory: string }
  readonly data: Usage.Reported &
    Output & {
      readonly sessionID?: string
      readonly assistantMessageID?: string
      readonly id?: string
      readonly name?: string
      readonly ordinal?: number
      readonly text?: string
      readonly model?: ModelName.Ref
      readonly error?: Failure
      readonly form?: { readonly id: string; readonly sessionID?: string }
    }
}

export interface Session {
  readonly id: string
  readonly parentID?: string
  readonly model?: ModelName.Ref
}

type Register<Hooks> = <Name extends keyof Hooks>(name: Name, run: (input: Hooks[Name]) => unknown) => Promise<unknown>
type OfSession<More = unknown, Result = unknown> = (input: { readonly sessionID: string } & More) => Promise<Result>

export interface Channel {
  readonly events: { readonly emit: (name: string, data: object) => Promise<void> }
}

export interface Command {
  readonly name: string
  readonly description: string
  readonly execute: (input: { readonly sessionID: string }) => unknown
}

export interface Tool {
  readonly name: string
  readonly description: string
  readonly input: object
  /** Without this it can be called only from inside `execute`. */
  readonly options: { readonly codemode: false }
  readonly execute: (input: unknown, call: { readonly sessionID: string }) => Promise<object>
}

export interface Context {
  readonly command: {
    readonly transform: (edit: (commands: { readonly add: (command: Command) => void }) => void) => Promise<unknown>
  }
  readonly rpc: { readonly register: (definition: object, handlers: object) => Promise<Channel> }
  readonly location: { readonly directory: string }
  readonly event: { readonly subscribe: (options: { readonly signal: AbortSignal }) => AsyncIterable<Event> }
  readonly tool: {
    readonly hook: Register<ToolHooks>
    readonly transform: (edit: (tools: { readonly add: (tool: Tool) => void }) => void) => Promise<unknown>
  }
  readonly session: {
    readonly hook: Register<SessionHooks>
    readonly get: OfSession<unknown, Session>
    readonly create: (input: {
      readonly parentID?: string
      readonly title: string
      readonly model?: ModelName.Ref
      readonly permissions: readonly { readonly action: string; readonly resource: string; readonly effect: "deny" }[]
    }) => Promise<Session>
    readonly prompt: OfSession<{ readonly text: string }>
    readonly synthetic: OfSession<{ readonly text: string; readonly description: string; readonly resume?: boolean }>
    readonly wait: OfSession
    readonly interrupt: OfSession
    readonly remove: OfSession
  }
}

export const textOf = (content: Output["content"]): string =>
  typeof content === "string" ? content : (content ?? []).flatMap((part) => part.text ?? []).join("\n")
