export * as Watch from "./watch"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { isAbsolute, join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import type { Exchange } from "./exchange"
import type { Hook } from "./hook"

/**
 * What hooks have told of a session and its sub-agents. It is a file, so that a hook can begin one while the service
 * is down. Losing it costs only a second reading of the transcripts.
 */
export interface Info extends Pick<Exchange.Context, "pid" | "settings"> {
  readonly host: string
  readonly session: string
  /** By path, how far each was read. */
  readonly transcripts: Readonly<Record<string, Transcript.Cursor | null>>
  /** The session has the system text. */
  readonly briefed?: boolean
  /** Its host has left it. */
  readonly ended?: boolean
}

const folder = (home: string): string => join(home, "watched")

export const keyOf = ({ host, session }: Pick<Info, "host" | "session">): string => `${host}:${session}`

export const path = (home: string, watch: Info): string =>
  join(folder(home), `${Bun.hash.xxHash64(keyOf(watch)).toString(36)}.json`)

export const begin = (host: string, origin: Pick<Draft.Origin, "session" | "parent">): Info => ({
  host,
  session: origin.parent ?? origin.session,
  transcripts: {},
})

export function withTranscripts(watch: Info, paths: readonly string[]): Info {
  const fresh = paths.filter(
    (file) => isAbsolute(file) && /\.jsonl(\.zst)?$/.test(file) && !(file in watch.transcripts),
  )
  if (fresh.length === 0) return watch
  return { ...watch, transcripts: { ...watch.transcripts, ...Object.fromEntries(fresh.map((file) => [file, null])) } }
}

export const heard = (watch: Info, reading: Hook.Reading, { pid, settings }: Exchange.Context): Info => ({
  ...withTranscripts(watch, reading.transcripts ?? []),
  pid: pid ?? watch.pid,
  settings: settings ?? watch.settings,
})

export function load(file: string): Info | undefined {
  const value = Loose.fields(existsSync(file) ? Loose.parse(readFileSync(file, "utf8")) : undefined)
  const whole = Loose.text(value.host) && Loose.text(value.session) && Loose.isFields(value.transcripts)
  return whole ? (value as unknown as Info) : undefined
}

export const save = (home: string, watch: Info): void => Home.writePrivate(path(home, watch), JSON.stringify(watch))

export const files = (home: string): string[] =>
  existsSync(folder(home)) ? readdirSync(folder(home)).map((name) => join(folder(home), name)) : []
