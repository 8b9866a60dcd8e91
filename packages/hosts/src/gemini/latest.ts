export * as GeminiLatest from "./latest"
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { Loose } from "../loose"

// A hook's payload names no call, but the host writes each call to its transcript before it runs it.

/** The agent waits for this read. What lies further back is left to the service's own reading. */
const TAIL_BYTES = 256 * 1024
const MAX_RECENT_CHILDREN = 8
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

/** The model's last message as it stands now, after the user's message that it answers. */
export function exchange(path: string): Loose.Fields[] {
  const bytes = tail(path)?.bytes ?? Buffer.alloc(0)
  const found: Loose.Fields[] = []
  for (let end = bytes.length; end > 0;) {
    const start = bytes.lastIndexOf(NEWLINE, end - 1) + 1
    const record = Loose.fields(start < end && Loose.parse(bytes.toString("utf8", start, end)))
    if (record.type === "user") return found.length > 0 ? [record, ...found] : []
    if (record.type === "gemini" && found.length === 0) found.push(record)
    end = start - 1
  }
  return found
}

/** The transcripts of the sub-agents that a session ran last, newest first. */
export function children(path: string, session: string): string[] {
  try {
    const folder = join(dirname(path), session)
    const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"))
    const dated = files.map((name) => ({ path: join(folder, name), at: statSync(join(folder, name)).mtimeMs }))
    return dated
      .sort((left, right) => right.at - left.at)
      .slice(0, MAX_RECENT_CHILDREN)
      .map((file) => file.path)
  } catch {
    return []
  }
}
