export * as Feature from "./feature"
import type { Worker } from "@tenure/client/link/worker"
import type { Plan } from "@tenure/schema/plan"
import type { ModelRequest } from "./model-request"
import type { Shim } from "./shim"
import type { ApiV1 } from "./v1/api"

/** What one part of Tenure adds to the shim. An error in any of it is logged, and the agent goes on. */
export interface Info {
  /** More fields for the plan request. */
  readonly ask?: (request: ModelRequest.Info) => Partial<Plan.Request>
  /** Changes the request before any edit. Its call of `plans.cuts` travels with the request for the plan. */
  readonly shape?: (request: ModelRequest.Info) => Promise<void>
  /** In place of `shape`, for a request that is not the agent's but shares its cache. It asks nobody. */
  readonly reshape?: (request: ModelRequest.Info) => void
  /** Applies the plan. Features edit in the order of their list. */
  readonly edit?: (request: ModelRequest.Info, plan: Plan.Info) => void
  readonly work?: Worker.Handlers
  /** On 2.x: registers more hooks, tools or commands with `shim.host.context`. Wrap each in `shim.safely`. */
  readonly setup?: () => Promise<unknown>
  /** On 1.x: more hooks, each run after the shim's own of that name, and more tools. */
  readonly hooksV1?: ApiV1.Hooks
  readonly toolsV1?: Readonly<Record<string, unknown>>
}

/** Called once for each directory in which opencode loads the plugin. */
export type Create = (shim: Shim.Parts) => Info
