export * as NoteFile from "./note-file"
import { appendFileSync, existsSync, readFileSync } from "node:fs"
import type { Session } from "@tenure/schema/session"
import { Home } from "./home"
import { PlanStore } from "./plan-store"

/** What a shim has done to a session's requests, as JSON lines beside the session's plan. */
export interface Interface<Note> {
  readonly notes: Note[]
  readonly keep: (note: Note) => void
}

export const path = (home: string, { host, session }: Session.Ref): string =>
  PlanStore.path(home, `${host}\ncuts\n${session}`)

function parse<Note>(line: string): Note[] {
  try {
    return [JSON.parse(line) as Note]
  } catch {
    // The line that a crash tore.
    return []
  }
}

export function open<Note>(home: string, session: Session.Ref, onError: (error: unknown) => void): Interface<Note> {
  const file = path(home, session)
  return {
    notes: existsSync(file)
      ? readFileSync(file, "utf8")
          .split("\n")
          .flatMap(parse<Note>)
      : [],
    keep(note) {
      const write = existsSync(file) ? appendFileSync : Home.writePrivate
      try {
        // The break comes first, so that a torn line spoils no later one.
        write(file, `\n${JSON.stringify(note)}`)
      } catch (error) {
        onError(error)
      }
    },
  }
}
