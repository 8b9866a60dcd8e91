export * as Route from "./route"
import { useSyncExternalStore } from "react"

/** What the address's fragment holds, so that every view can be bookmarked and none reaches a server's log. */
export type Info = Partial<Record<"view" | "project" | "period" | "host" | "session", string>>

function subscribe(changed: () => void): () => void {
  addEventListener("hashchange", changed)
  return () => removeEventListener("hashchange", changed)
}

export const parse = (hash: string): Record<string, string> => Object.fromEntries(new URLSearchParams(hash.slice(1)))

export const useCurrent = (): Info => parse(useSyncExternalStore(subscribe, () => location.hash))

export const href = (route: Info): string =>
  `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value)).toString()}`

export function change(changes: Info): void {
  location.hash = href({ ...parse(location.hash), ...changes })
}
