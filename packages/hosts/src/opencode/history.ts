export * as OpencodeHistory from "./history"
import { Database } from "bun:sqlite"
import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import type { Event } from "@tenure/schema/event"
import { Adapter } from "../adapter"
import { Draft } from "../draft"
import type { Piece } from "../history/piece"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { StoredMessage } from "./stored-message"

const HOST = "opencode"
/** A message with its tool output. To measure them would be to read them all. */
const MESSAGE_BYTES = 8000
const BATCH_EVENTS = 500
const BUSY_LIMIT_MS = 5000

/**
 * 1.x first. 2.x copies the sessions that it finds into tables of its own, under the same IDs but without the cost of
 * their compactions, and either line may go on with a session afterwards.
 */
const LINES = [
  { sessions: "session", messages: "message", type: "NULL", order: "time_created, id" },
  { sessions: "session_v2", messages: "session_message", type: "type", order: "seq" },
] as const
type Line = (typeof LINES)[number]

interface Session {
  readonly id: string
  readonly parent: string | null
  readonly directory: string
  readonly created: number
  readonly updated: number
  readonly messages: number
  readonly line: Line
}

interface MessageRow {
  readonly id: string
  readonly type: string | null
  readonly at: number
  readonly data: string
}

function databases(env: NodeJS.ProcessEnv): string[] {
  const cwd = join(env.XDG_DATA_HOME || join(Adapter.userHome(env), ".local", "share"), "opencode")
  if (env.OPENCODE_DB) return [resolve(cwd, env.OPENCODE_DB)].filter((path) => existsSync(path))
  // Each release channel has its own.
  return existsSync(cwd)
    ? [...new Bun.Glob("opencode*.db").scanSync({ cwd, absolute: true, followSymlinks: true })]
    : []
}

function sessionsOf(database: Database, line: Line): Session[] {
  if (!database.query("SELECT 1 FROM sqlite_master WHERE name = ?").get(line.sessions)) return []
  const rows = database.query<Omit<Session, "line">, []>(`
    SELECT own.id, parent_id AS parent, directory, own.time_created AS created, MAX(stored.time_updated) AS updated, COUNT(*) AS messages
    FROM ${line.sessions} AS own JOIN ${line.messages} AS stored ON stored.session_id = own.id GROUP BY own.id`)
  return rows.all().map((row) => ({ ...row, line }))
}

/** Its cursor is the time of the latest change that was read. */
function* read(
  database: Database,
  copies: readonly Session[],
  detail: Transcript.Detail,
  since: number,
): Generator<Piece.Batch> {
  const seen = new Set<string>()
  const partsOf = (id: string): unknown[] =>
    database
      .query<{ data: string }, [string]>("SELECT data FROM part WHERE message_id = ? ORDER BY id")
      .all(id)
      .map(({ data }) => Loose.parse(data))
  let events: Event.Info[] = []
  let skipped = 0
  for (const { id: session, parent, directory, created, line } of copies) {
    const origin = { session, parent: parent ?? undefined, directory: directory || Draft.UNKNOWN_DIRECTORY }
    // A fork starts with copies of its source's messages, which are older than it is and were paid for there.
    using rows = database.prepare<
      MessageRow,
      [string, number, number]
    >(`SELECT id, ${line.type} AS type, time_created AS at, data
      FROM ${line.messages} WHERE session_id = ? AND time_created >= ? AND time_updated >= ? ORDER BY ${line.order}`)
    for (const row of rows.iterate(session, created, since)) {
      if (seen.has(row.id)) continue
      seen.add(row.id)
      const data = Loose.parse(row.data)
      const parts = detail === "all" && row.type === null ? partsOf(row.id) : []
      skipped += [data, ...parts].filter((value) => !Loose.isFields(value)).length
      const drafts = StoredMessage.events({ ...row, session, data: Loose.fields(data), parts: parts.map(Loose.fields) })
      for (const draft of drafts)
        if (detail === "all" || draft.type === "step.end") events.push(Draft.complete(HOST, origin, draft))
      if (events.length < BATCH_EVENTS) continue
      yield { events, skipped: 0, cursor: since }
      events = []
    }
  }
  yield { events, skipped, cursor: Math.max(...copies.map(({ updated }) => updated)) }
}

function pieces(path: string): Piece.Info[] {
  const database = new Database(path, { readonly: true })
  database.run(`PRAGMA busy_timeout = ${BUSY_LIMIT_MS}`)
  const sessions = LINES.flatMap((line) => sessionsOf(database, line))
  return [...Map.groupBy(sessions, ({ id }) => id)].map(([id, copies]) => ({
    name: `${path} (${id})`,
    stamp: copies.map(({ messages, updated }) => `${messages} ${updated}`).join(" "),
    begunAt: copies[0]!.created,
    changedAt: Math.max(...copies.map(({ updated }) => updated)),
    bytes: Math.max(...copies.map(({ messages }) => messages)) * MESSAGE_BYTES,
    read: (detail, cursor) => read(database, copies, detail, Loose.count(cursor)),
  }))
}

export const find: Piece.Finder = async (env, unreadable) =>
  databases(env).flatMap((path) => {
    try {
      return pieces(path)
    } catch (error) {
      unreadable(path, error)
      return []
    }
  })
