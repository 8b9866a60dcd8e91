export * as PiApi from "./api"
import type { Loose } from "../loose"

// The part of Pi's extension API that Tenure uses.

export interface Model {
  readonly provider: string
  readonly id: string
}

export interface Models {
  find(provider: string, id: string): Model | undefined
  /** From 1.0. */
  streamSimple?(model: Model, request: object, options: object): { result(): Promise<Loose.Fields> }
}

export interface Context {
  readonly cwd: string
  readonly hasUI: boolean
  readonly model?: Model
  readonly modelRegistry: Models
  readonly sessionManager: {
    getSessionId(): string
    getLeafId(): string | null
    getEntry(id: string): Loose.Fields | undefined
  }
  readonly ui: { notify(message: string, level: "warning"): void }
  isIdle(): boolean
  abort(): void
}

export interface Tool {
  readonly name: string
  readonly label: string
  readonly description: string
  readonly parameters: object
  readonly execute: (call: string, input: unknown) => Promise<object>
}

export interface Interface {
  registerTool(tool: Tool): void
  getActiveTools(): readonly string[]
  on(event: string, handler: (event: Loose.Fields, context: Context) => unknown): void
  sendMessage(
    message: { readonly customType: string; readonly content: string; readonly display: boolean },
    options: { readonly deliverAs: "steer"; readonly triggerTurn?: boolean },
  ): void
}
