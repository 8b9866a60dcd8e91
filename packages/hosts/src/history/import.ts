export * as Import from "./import"
import type { Client } from "@tenure/client"
import { Scrub } from "@tenure/rules/scrub"
import type { Event } from "@tenure/schema/event"
import type { History } from "@tenure/schema/history"
import type { Adapter } from "../adapter"
import type { Transcript } from "../transcript/transcript"
import { Piece } from "./piece"
import { Uploader } from "./uploader"

export interface Options {
  readonly hosts: readonly Adapter.Interface[]
  readonly env: NodeJS.ProcessEnv
  /** How much of the latest history is read with its prompts and tool calls, for the learners. */
  readonly detailBytes: number
  readonly sideCalls: boolean
  readonly progress: (doneBytes: number, totalBytes: number) => void
}

export interface Result {
  /** New to Tenure. */
  readonly sessions: number
  /** Transcripts, and sessions in a database: all of them, those that had changed, and those within reach of the learners. */
  readonly found: number
  readonly read: number
  readonly detailed: number
  /** Those whose prompts and tool calls neither this import nor an earlier one has read to their end. */
  readonly usage_only: number
  readonly skipped: readonly { readonly source: string; readonly lines: number }[]
  /** Events that the service found not valid. */
  readonly rejected: number
  readonly unreadable: readonly { readonly source: string; readonly error: string }[]
}

/** With memory to spare, Bun lets the buffers of files that have been read pile up. */
const COLLECT_EVERY_BYTES = 40e6

interface Task {
  readonly piece: Piece.Info
  readonly mark: History.Mark
}

/** One long session may be all that a user has, so the very latest piece may be this many times the allowance. */
const LATEST_MAY_EXCEED = 4

/** The latest pieces that fit, oldest first. */
function latest(pieces: readonly Piece.Info[], bytes: number): Piece.Info[] {
  let left = bytes
  const chosen = pieces
    .toSorted((left, right) => right.changedAt - left.changedAt)
    .filter((piece, index) => {
      const fits = piece.bytes <= left || (index === 0 && piece.bytes <= bytes * LATEST_MAY_EXCEED)
      if (fits) left -= piece.bytes
      return fits
    })
  return chosen.sort((left, right) => left.begunAt - right.begunAt)
}

/** A host writes a request's figures again as they grow, and only the last of them count. */
function withoutSuperseded(events: readonly Event.Info[]): Event.Info[] {
  return events.filter((event, index) => {
    const next = events[index + 1]
    if (event.type !== "step.end" || next?.type !== "step.end") return true
    return event.request === undefined || event.request !== next.request || event.session !== next.session
  })
}

/** Reads what is new in the hosts' stored history, oldest first, and gives it to the service. */
export async function run(client: Client, { hosts, env, detailBytes, sideCalls, progress }: Options): Promise<Result> {
  const skipped = new Map<string, number>()
  const errors = new Map<string, string>()
  const unreadable = (name: string, error: unknown): void =>
    void errors.set(name, error instanceof Error ? error.message : String(error))
  const finders = hosts.flatMap((host) => host.history ?? (host.transcript ? Piece.ofTranscripts(host.transcript) : []))
  const [stored, ...found] = await Promise.all([
    client.history.marks(),
    ...finders.map((find) => find(env, unreadable)),
  ])
  const marks = new Map(stored.map((mark) => [mark.source, mark]))
  // A session comes before its forks, and so keeps the requests that they repeat.
  const pieces = found.flat().sort((left, right) => left.begunAt - right.begunAt)

  const changed = (candidates: readonly Piece.Info[], detail: Transcript.Detail): Task[] =>
    candidates
      .map((piece) => {
        const source = Bun.hash.xxHash64(`${detail} ${piece.name}`).toString(36)
        return { piece, mark: marks.get(source) ?? { source } }
      })
      .filter(({ piece, mark }) => mark.stamp !== piece.stamp)
  const detailed = latest(pieces, detailBytes)
  const tasks = { usage: changed(pieces, "usage"), all: changed(detailed, "all") }
  const totalBytes = [...tasks.usage, ...tasks.all].reduce((sum, { piece }) => sum + piece.bytes, 0)
  let doneBytes = 0

  /** A piece that cannot be read ends here, and gets no stamp. A failure of the service ends the import. */
  async function* batches({ piece, mark }: Task, detail: Transcript.Detail): AsyncGenerator<Piece.Batch> {
    try {
      yield* piece.read(detail, mark.cursor && JSON.parse(mark.cursor))
    } catch (error) {
      unreadable(piece.name, error)
    }
  }

  async function pass(detail: Transcript.Detail): Promise<History.Receipt> {
    const uploader = Uploader.create(client, { detail, side_calls: sideCalls })
    for (const task of tasks[detail]) {
      const { name, stamp, bytes } = task.piece
      let mark: History.Mark = { source: task.mark.source, cursor: task.mark.cursor }
      let lines = 0
      for await (const batch of batches(task, detail)) {
        const before = mark
        mark = { source: mark.source, cursor: JSON.stringify(batch.cursor) }
        lines += batch.skipped
        await uploader.add(withoutSuperseded(batch.events).map(Scrub.event), before, mark)
      }
      if (!errors.has(name)) await uploader.add([], mark, { ...mark, stamp })
      if (lines > 0) skipped.set(name, Math.max(lines, skipped.get(name) ?? 0))
      if ((doneBytes % COLLECT_EVERY_BYTES) + bytes >= COLLECT_EVERY_BYTES) Bun.gc(true)
      progress((doneBytes += bytes), totalBytes)
    }
    return uploader.finish()
  }

  const [usage, all] = [await pass("usage"), await pass("all")]
  return {
    sessions: usage.sessions + all.sessions,
    found: pieces.length,
    read: new Set([...tasks.usage, ...tasks.all].map(({ piece }) => piece)).size,
    detailed: detailed.length,
    usage_only: changed(pieces, "all").length - tasks.all.length,
    skipped: [...skipped].map(([source, lines]) => ({ source, lines })),
    rejected: Math.max(usage.skipped, all.skipped),
    unreadable: [...errors].map(([source, error]) => ({ source, error })),
  }
}
