export * as KnownHosts from "./known-hosts"
import type { Adapter } from "@tenure/hosts/adapter"
import { Effect } from "effect"
import { Failure } from "./failure"

/** Loaded on use, since most commands need no host. */
export const all: Effect.Effect<readonly Adapter.Interface[]> = Effect.promise(
  async () => (await import("@tenure/hosts/hosts")).Hosts.all,
)

export const named = Effect.fnUntraced(function* (name: string): Effect.fn.Return<Adapter.Interface, Failure> {
  const hosts = yield* all
  const message = `Tenure has no built-in host "${name}". It has ${hosts.map((host) => host.name).join(", ")}; any other can use its HTTP API.`
  return hosts.find((host) => host.name === name.toLowerCase()) ?? (yield* new Failure({ message }))
})
