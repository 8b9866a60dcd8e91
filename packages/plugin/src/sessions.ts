export * as Sessions from "./sessions"

/** What the shim remembers of a session between hooks. */
export interface Info {
  readonly id: string
  /** The instance of the plugin that reports it. */
  directory: string
  parent?: string
  model?: string
  /** Settles once opencode has said who its parent is. */
  known: Promise<void>
  inTurn: boolean
  /** The tool of each call that has started and not ended. */
  readonly calls: Map<string, string>
}

const MAX_SESSIONS = 10_000

/** Shared by the instances in one opencode process, and kept across a reload of the plugin. */
const all: Map<string, Info> = ((globalThis as Record<symbol, Map<string, Info>>)[Symbol.for("tenure.sessions")] ??=
  new Map())

/** On 2.x every instance gets every directory's events, so this is how it tells its own. */
export function find(id: string | undefined, directory: string): Info | undefined {
  const session = id === undefined ? undefined : all.get(id)
  return session?.directory === directory ? session : undefined
}

/** For a session whose hook has fired in this directory. `introduce` runs the first time. */
export function claim(id: string, directory: string, introduce: (session: Info) => Promise<void>): Info {
  let session = all.get(id)
  if (!session) {
    session = { id, directory, known: Promise.resolve(), inTurn: false, calls: new Map() }
    session.known = introduce(session)
    all.set(id, session)
    if (all.size > MAX_SESSIONS) all.delete(all.keys().next().value!)
  }
  session.directory = directory
  return session
}

export const within = (directory: string): Info[] => [...all.values()].filter((one) => one.directory === directory)

export const forget = (id: string): void => void all.delete(id)
