export * as Departed from "./departed"
import type { Session } from "@tenure/schema/session"
import { useEffect, useRef, useState } from "react"
import { Access } from "../service/access"

const MAX_KEPT = 3

export const keyOf = ({ host, id }: Session.Info): string => `${host}:${id}`

/** The latest sessions that were handed over before the user's eyes, so that none just vanishes from a list. */
export function useRecent(live: readonly Session.Info[]): Session.Info[] {
  const [departed, setDeparted] = useState<readonly Session.Info[]>([])
  const before = useRef(live)
  const keys = new Set(live.map(keyOf))
  useEffect(() => {
    const gone = before.current.filter((one) => !keys.has(keyOf(one))).slice(0, MAX_KEPT)
    before.current = live
    const keep = ([found]: readonly Session.Info[]): void => {
      if (found?.state === "handed_over")
        setDeparted((kept) => [found, ...kept.filter((one) => keyOf(one) !== keyOf(found))].slice(0, MAX_KEPT))
    }
    // That the service is down is told elsewhere.
    for (const { host, id } of gone)
      Access.client()
        .session.list({ host, session: id })
        .then(keep, () => {})
  })
  return departed.filter((one) => !keys.has(keyOf(one)))
}
