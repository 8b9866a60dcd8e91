export * as Keepers from "./keepers"
import { Recent } from "../recent"
import { Keeper } from "./keeper"

/** A keeper holds its session's outputs. One that is let go is made again from its notes. */
const MAX_SESSIONS = 64

/** Finds a session's keeper, or makes it. */
export function create(optionsFor: (session: string) => Keeper.Options): (session: string) => Keeper.Interface {
  const keepers = new Map<string, Keeper.Interface>()
  return (session) =>
    Recent.keep(keepers, session, keepers.get(session) ?? Keeper.create(optionsFor(session)), MAX_SESSIONS)
}
