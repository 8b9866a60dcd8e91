import { useInterval } from "@mantine/hooks"
import type { EndReason } from "@tenure/schema/handover-event"
import type { Session } from "@tenure/schema/session"
import { type ReactNode, useState } from "react"
import { Format } from "../format"
import { Tag } from "../ui/tag"

const TICK_MS = 250

const REASONS: Readonly<Record<EndReason, string>> = {
  idle: "Handed over: quiet",
  run: "Handed over: run ended",
  exit: "Handed over: host left",
  deleted: "Handed over: deleted",
  manual: "Handed over: on request",
  recovered: "Handed over: host died",
  imported: "Imported",
}

function Countdown({ to }: { readonly to: number }): ReactNode {
  const [now, setNow] = useState(Date.now)
  useInterval(() => setNow(Date.now()), TICK_MS, { autoInvoke: true })
  return (
    <span role="timer" className="number">
      {to > now ? `Hand-over in ${Format.clock(to - now)}` : "Handing over"}
    </span>
  )
}

/** Where a session stands with its hand-over. */
export function Standing({ session }: { readonly session: Session.Info | Session.Live }): ReactNode {
  if (session.state === "handed_over")
    return <Tag>{session.end_reason ? REASONS[session.end_reason] : "Handed over"}</Tag>
  if (!("busy" in session)) return <Tag tone="good">Live</Tag>
  if (session.handover_at === undefined) return <Tag tone="good">{session.busy ? "Working" : "Live until it ends"}</Tag>
  return (
    <Tag tone="mantine-color-anchor">
      <Countdown to={session.handover_at} />
    </Tag>
  )
}
