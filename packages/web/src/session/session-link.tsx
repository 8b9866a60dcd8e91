import { Anchor } from "@mantine/core"
import type { Session } from "@tenure/schema/session"
import type { ReactNode } from "react"
import { Route } from "../route"

const MAX_ID_CHARS = 18

export function SessionLink({ host, session }: Session.Ref): ReactNode {
  const href = Route.href({ ...Route.useCurrent(), view: "sessions", host, session })
  // Some hosts' IDs start with the time, so the end tells them apart.
  const short = session.length > MAX_ID_CHARS ? `${session.slice(0, 8)}…${session.slice(-6)}` : session
  return (
    <Anchor inherit fw={500} href={href} title={session}>
      {short}
    </Anchor>
  )
}
