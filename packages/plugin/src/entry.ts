export * as Entry from "./entry"
import { Environment } from "@tenure/client/link/environment"
import type { Launch } from "@tenure/client/link/launch"
import type { Api } from "./current/api"
import { Setup } from "./current/setup"
import { SideSessions } from "./side-call/side-sessions"
import type { ApiV1 } from "./v1/api"
import { ServerV1 } from "./v1/server"

/** opencode 2.x calls `setup`. 1.x calls `server`, and also `setup` with a context that has no sessions. */
export interface Interface {
  readonly id: string
  readonly setup: (
    context: Api.Context | { readonly session?: undefined },
  ) => Promise<(() => Promise<void>) | undefined>
  readonly server: (input: ApiV1.Input) => Promise<ApiV1.Hooks>
}

export function create(target: Launch.Target): Interface {
  const isOff = (): boolean => Environment.isDisabled(process.env) && !SideSessions.oneShotFile()
  return {
    id: "tenure",
    setup: async (context) => (isOff() || !context.session ? undefined : Setup.run(target, context)),
    server: async (input) => (isOff() ? {} : ServerV1.hooks(target, input)),
  }
}
