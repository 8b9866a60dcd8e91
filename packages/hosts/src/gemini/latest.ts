export * as GeminiLatest from "./latest"
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { Loose } from "../loose"

// A hook's payload names no call, but the host writes each call to its transcript before it runs it.

/** The agent waits for this read. What lies further back is left to the service's own reading. */
const TAIL_BYTES = 256 * 1024
const NEWLINE = 0x0a

export interface Tail {
  /** The whole file was read. */
  readonly whole: boolean
  readonly bytes: Buffer
}

/** Nothing for a file that cannot be read, as when the host's disk is full. */
export function tail(path: string): Tail | undefined {
  try {
    const file = openSync(path, "r")
    using _ = { [Symbol.dispose]: () => closeSync(file) }
    const { size } = fstatSync(file)
    const bytes = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES))
    const length = readSync(file, bytes, 0, bytes.length, size - bytes.length)
    return { whole: size <= TAIL_BYTES, bytes: bytes.subarray(0, length) }
  } catch {
    return undefined
  }
}

/** The messages at the file's end, newest first. */
export function* messages(path: string | undefined): Generator<Loose.Fields> {
  const bytes = (path && tail(path)?.bytes) || Buffer.alloc(0)
  for (let end = bytes.length; end > 0;) {
    const start = bytes.lastIndexOf(NEWLINE, end - 1) + 1
    const record = Loose.fields(start < end && Loose.parse(bytes.toString("utf8", start, end)))
    if (record.type === "user" || record.type === "gemini") yield record
    end = start - 1
  }
}

/** The model's last message as it stands now, after the user's message that it answers. */
export function exchange(path: string): Loose.Fields[] {
  let reply: Loose.Fields | undefined
  for (const message of messages(path)) {
    if (message.type === "user") return reply ? [message, reply] : []
    reply ??= message
  }
  return reply ? [reply] : []
}

/** The transcripts of a session's sub-agents, newest first. */
export function children(path: string, session: string): string[] {
  try {
    const folder = join(dirname(path), session)
    const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"))
    const dated = files.map((name) => ({ path: join(folder, name), at: statSync(join(folder, name)).mtimeMs }))
    return dated.sort((left, right) => right.at - left.at).map((file) => file.path)
  } catch {
    return []
  }
}
