export * as ServerV1 from "./server"
import type { Launch } from "@tenure/client/link/launch"
import { Safety } from "@tenure/client/link/safety"
import { Scrub } from "@tenure/rules/scrub"
import { Shim } from "../shim"
import { SideSessions } from "../side-call/side-sessions"
import { ApiV1 } from "./api"
import { SideCallsV1 } from "./side-calls"
import { WatchV1 } from "./watch"

type Hook = (input: unknown, output: unknown) => unknown

/** One hook of each name, which runs those of the layers in turn. */
function combine(layers: readonly ApiV1.Hooks[]): ApiV1.Hooks {
  const byName = Map.groupBy(layers.flatMap(Object.entries) as [string, Hook][], ([name]) => name)
  const chain = (entries: [string, Hook][]): Hook => {
    return async (input, output) => {
      for (const [, hook] of entries) {
        // opencode does not wait for an event's hook, so one that needs no waiting has to run at once.
        const result = hook(input, output)
        if (result instanceof Promise) await result
      }
    }
  }
  return Object.fromEntries([...byName].map(([name, entries]) => [name, chain(entries)]))
}

/** Wires the shim into opencode 1.x, for one directory. */
export function hooks(target: Launch.Target, { client, directory }: ApiV1.Input): ApiV1.Hooks & { tool?: unknown } {
  const safety = Safety.create(target.home, "opencode", Scrub.text)
  let disposed = false
  const sides = SideSessions.create(
    SideCallsV1.driver(client, () => disposed),
    safety,
  )
  if (SideSessions.oneShotFile()) return combine([SideCallsV1.hooks(sides, safety)])

  const lookUp: Shim.Options["lookUp"] = async (id) => ({
    parent: (await client.session.get({ path: { id }, throwOnError: true })).data.parentID,
  })
  const shim = Shim.create({ ...safety, target, host: { line: "1.x", client }, directory, sides, lookUp })
  const dispose = (): Promise<void> => {
    disposed = true
    return shim.close(ApiV1.isHeadless() ? "run" : "exit")
  }
  const guarded = [WatchV1.hooks(shim), ...shim.features.map(({ hooksV1 }) => hooksV1 ?? {}), { dispose }].map(
    (layer) => Object.fromEntries(Object.entries(layer).map(([name, hook]) => [name, safety.safely(hook as Hook)])),
  )
  const tool: unknown = Object.assign({}, ...shim.features.map(({ toolsV1 }) => toolsV1))
  return { ...combine([SideCallsV1.hooks(sides, safety), ...guarded]), tool }
}
