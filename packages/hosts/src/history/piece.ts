export * as Piece from "./piece"
import { statSync } from "node:fs"
import type { Event } from "@tenure/schema/event"
import { Transcript } from "../transcript/transcript"

export interface Batch {
  /** Not yet redacted. */
  readonly events: readonly Event.Info[]
  /** Plain JSON, from which a later read goes on. */
  readonly cursor: unknown
  /** Records that were torn, too long or of an unknown shape. */
  readonly skipped: number
}

/** A part of a host's stored history that can be read by itself: a transcript, or a session in a database. */
export interface Info {
  /** Where it is, for a person. It stays the same as the piece grows. */
  readonly name: string
  /** Changes whenever the piece does. */
  readonly stamp: string
  readonly begunAt: number
  readonly changedAt: number
  /** May be an estimate. */
  readonly bytes: number
  /** Never writes to the host's files. */
  readonly read: (detail: Transcript.Detail, cursor: unknown) => AsyncIterable<Batch> | Iterable<Batch>
}

/** Lists a user's history. What it cannot open it names to `unreadable`, and goes on. */
export type Finder = (env: NodeJS.ProcessEnv, unreadable: (name: string, error: unknown) => void) => Promise<Info[]>

export const ofTranscripts =
  (format: Transcript.Format): Finder =>
  async (env, unreadable) =>
    (await Transcript.find(format, env, unreadable)).flatMap((path): Info[] => {
      try {
        const { size, mtimeMs, birthtimeMs } = statSync(path)
        const read: Info["read"] = (detail, cursor) =>
          Transcript.read(format, path, { detail, cursor: cursor as Transcript.Cursor | undefined })
        return [
          {
            name: path,
            stamp: `${size} ${mtimeMs}`,
            begunAt: Math.min(birthtimeMs || mtimeMs, mtimeMs),
            changedAt: mtimeMs,
            bytes: size,
            read,
          },
        ]
      } catch (error) {
        unreadable(path, error)
        return []
      }
    })
