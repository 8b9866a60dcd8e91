export * as Spool from "./spool"
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs"
import { randomUUID } from "node:crypto"
import { join } from "node:path"
import type { Event } from "@tenure/schema/event"
import { Home } from "./home"

export const MAX_BYTES = 64 * 2 ** 20
export const MAX_FILES = 20_000
const MAX_REJECTED_BYTES = 4 * 2 ** 20

export interface Report {
  readonly waiting_files: number
  readonly rejected: number
  readonly dropped: number
}

const folder = (home: string): string => join(home, "spool")
const overflowPath = (home: string): string => join(home, "spool-overflow.log")
export const rejectedPath = (home: string): string => join(home, "rejected.jsonl")
const lines = (path: string): string[] =>
  existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : []

let serial = 0

/** Oldest first. A file's name is `<time>-<serial>-<random>-<bytes>.jsonl`, so that one listing gives order and size. */
export function files(home: string): string[] {
  if (!existsSync(folder(home))) return []
  const names = readdirSync(folder(home)).filter((name) => name.endsWith(".jsonl"))
  return names.sort().map((name) => join(folder(home), name))
}

/** Keeps events, already redacted, until a service stores them. Synchronous, so that it works as a process exits. */
export function write(home: string, events: readonly Event.Info[]): void {
  if (events.length === 0) return
  const text = events.map((event) => `${JSON.stringify(event)}\n`).join("")
  const bytes = Buffer.byteLength(text)
  const waiting = files(home)
  const held = waiting.reduce((sum, file) => sum + Number(/-(\d+)\.jsonl$/.exec(file)?.[1] ?? 0), 0)
  if (waiting.length >= MAX_FILES || held + bytes > MAX_BYTES) return countDropped(home, events.length)
  const name = [Date.now(), String(serial++).padStart(9, "0"), randomUUID().slice(0, 8), bytes].join("-")
  Home.writePrivate(join(folder(home), `${name}.jsonl`), text)
}

function countDropped(home: string, count: number): void {
  appendFileSync(overflowPath(home), `${count}\n`, { mode: 0o600 })
}

/** Keeps an event that the service will never take, with the reason, out of the way of the others. */
export function setAside(home: string, line: string, reason: string): void {
  const path = rejectedPath(home)
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_REJECTED_BYTES) return countDropped(home, 1)
  appendFileSync(path, `${JSON.stringify({ reason, event: line })}\n`, { mode: 0o600 })
}

export function report(home: string): Report {
  return {
    waiting_files: files(home).length,
    rejected: lines(rejectedPath(home)).length,
    dropped: lines(overflowPath(home)).reduce((sum, count) => sum + (Number(count) || 0), 0),
  }
}

export function clearReport(home: string): void {
  for (const path of [rejectedPath(home), overflowPath(home)]) rmSync(path, { force: true })
}
