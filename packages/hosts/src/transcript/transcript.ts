export * as Transcript from "./transcript"
import { existsSync, realpathSync, statSync } from "node:fs"
import type { Event } from "@tenure/schema/event"
import { Loose } from "../loose"
import { Lines } from "./lines"

/** `usage` asks for `step.end` events alone, and is several times faster. */
export type Detail = "usage" | "all"

/**
 * A host's transcripts, one JSON object a line. The same lines must always give the same events, however they are
 * split into reads: then a session that is read twice, live and by import, counts once.
 */
export interface Format<State extends object = object> {
  /** The folders that hold this user's transcripts. They need not exist. */
  readonly roots: (env: NodeJS.ProcessEnv) => readonly string[]
  /** Which files under a root are transcripts. */
  readonly glob: string
  /** For `usage`, only a line that holds one of these is parsed. */
  readonly usageMarks: readonly string[]
  /** What is known before the first line. It is stored as JSON between reads, so it stays small and holds no text. */
  begin(path: string): State
  /** One line's events, not yet redacted; `undefined` for a line that makes no sense. It may change `state`. */
  events(line: Loose.Fields, state: State, detail: Detail): readonly Event.Info[] | undefined
  /** Whether the lines so far are those of a headless run, for a host whose hooks do not tell. */
  headless?(state: State): boolean
  /** The transcripts of this one's sub-agents, for a host whose hooks do not name them. */
  children?(path: string): readonly string[]
}

/** How far a file has been read. Plain JSON. */
export interface Cursor {
  readonly offset: number
  readonly state: object
}

export interface Batch {
  readonly events: readonly Event.Info[]
  /** Store it once the events are stored, to go on from there. */
  readonly cursor: Cursor
  /** Lines that were torn, too long or of an unknown shape. */
  readonly skipped: number
}

export interface Options {
  readonly cursor?: Cursor
  readonly detail?: Detail
}

/** All of this user's transcripts, sorted by path. A folder that cannot be listed is named to `unreadable`. */
export async function find(
  format: Format,
  env: NodeJS.ProcessEnv,
  unreadable: (root: string, error: unknown) => void,
): Promise<string[]> {
  const glob = new Bun.Glob(format.glob)
  const present = format.roots(env).filter((root) => existsSync(root))
  // One may be a link to another.
  const roots = new Map(present.map((root) => [realpathSync(root), root])).values()
  const scans = roots.map(async (cwd) => {
    try {
      return await Array.fromAsync(glob.scan({ cwd, absolute: true, dot: true, followSymlinks: true }))
    } catch (error) {
      unreadable(cwd, error)
      return []
    }
  })
  return (await Promise.all(scans)).flat().sort()
}

/**
 * What a file holds past the cursor, a batch for each megabyte or so. A last line that is still being written counts
 * as skipped, and is read again next time. Rejects when the file cannot be read.
 */
export async function* read(format: Format, path: string, options: Options = {}): AsyncGenerator<Batch> {
  const { cursor, detail = "all" } = options
  // A file shorter than the cursor was written anew.
  const resumes = cursor && (Lines.isCompressed(path) || statSync(path).size >= cursor.offset)
  const state = resumes ? structuredClone(cursor.state) : format.begin(path)
  const marks = detail === "usage" ? format.usageMarks.map((mark) => Buffer.from(mark)) : undefined
  let offset = resumes ? cursor.offset : 0
  for await (const { lines, end, open } of Lines.from(path, offset)) {
    const events: Event.Info[] = []
    let skipped = 0
    for (const line of lines) {
      if (line && marks && !open && !marks.some((mark) => line.includes(mark))) continue
      // Trimming also takes off a byte order mark and a carriage return.
      const text = line?.toString().trim()
      if (text === "") continue
      const value = text && Loose.parse(text)
      const found = Loose.isFields(value) ? format.events(value, state, detail) : undefined
      if (found) events.push(...found)
      else skipped += 1
    }
    if (!open || skipped === 0) offset = end
    yield { events, skipped, cursor: { offset, state: structuredClone(state) } }
  }
}
