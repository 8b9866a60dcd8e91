export * as Lines from "./lines"
import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs"
import { pipeline } from "node:stream"
import { createZstdDecompress } from "node:zlib"

/** Far above a line with several screenshots in it. */
export const MAX_LINE_BYTES = 128 * 2 ** 20
const CHUNK_BYTES = 2 ** 20
const NEWLINE = 0x0a

export interface Chunk {
  /** Without their newlines. A line past the limit comes as `undefined`. */
  readonly lines: readonly (Buffer | undefined)[]
  /** The offset just past the last of them. */
  readonly end: number
  /** The one line has no newline yet: the file ends there. */
  readonly open: boolean
}

export const isCompressed = (path: string): boolean => path.endsWith(".zst")

/** A hook may wait for the first chunk, and a hop to another thread takes longer than reading a few new lines. */
async function* plainBytes(path: string, start: number): AsyncGenerator<Buffer> {
  const file = openSync(path, "r")
  using _ = { [Symbol.dispose]: () => closeSync(file) }
  const { size } = fstatSync(file)
  for (let position = start; position < size; position += CHUNK_BYTES) {
    if (position > start) await new Promise(setImmediate)
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position))
    const length = readSync(file, chunk, 0, chunk.length, position)
    yield chunk.subarray(0, length)
    if (length < chunk.length) return
  }
}

/** Offsets in a compressed file count its plain bytes, so one stays good when the host compresses the file later. */
async function* bytes(path: string, start: number): AsyncGenerator<Buffer> {
  if (!isCompressed(path)) return yield* plainBytes(path, start)
  let unwanted = start
  const plain = pipeline(createReadStream(path), createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {})
  for await (const chunk of plain as AsyncIterable<Buffer>) {
    if (unwanted < chunk.length) yield chunk.subarray(unwanted)
    unwanted = Math.max(0, unwanted - chunk.length)
  }
}

/** The lines from a byte offset on, in memory that does not grow with the file. */
export async function* from(path: string, start: number, maxLineBytes: number = MAX_LINE_BYTES): AsyncGenerator<Chunk> {
  let end = start
  let parts: Buffer[] = []
  let length = 0
  const hold = (part: Buffer): void => {
    length += part.length
    if (length <= maxLineBytes) parts.push(part)
  }
  const take = (): Buffer | undefined => {
    const line = length > maxLineBytes ? undefined : parts.length === 1 ? parts[0] : Buffer.concat(parts)
    end += length
    parts = []
    length = 0
    return line
  }
  for await (const chunk of bytes(path, start)) {
    const lines: (Buffer | undefined)[] = []
    let next = 0
    for (let stop = chunk.indexOf(NEWLINE); stop >= 0; stop = chunk.indexOf(NEWLINE, next)) {
      hold(chunk.subarray(next, stop))
      lines.push(take())
      end += 1
      next = stop + 1
    }
    if (next < chunk.length) hold(chunk.subarray(next))
    if (lines.length > 0) yield { lines, end, open: false }
  }
  if (length > 0) yield { lines: [take()], end, open: true }
}
