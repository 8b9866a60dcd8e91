import type { Client } from "@tenure/client"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"

type Status = Awaited<ReturnType<Client["service"]["status"]>>

function countdown({ handover_at, busy }: Status["live"][number]): string {
  if (handover_at !== undefined) return `in ${Format.span(handover_at - Date.now())}`
  return busy ? "working" : "when it ends"
}

function renderLive({ live, live_count }: Status): string[] {
  if (live_count === 0) return ["No live session."]
  const table = Table.render(live, [
    { title: "session", cell: ({ id }) => id },
    { title: "host", cell: ({ host }) => host },
    { title: "directory", cell: ({ directory }) => directory },
    { title: "cost", cell: ({ cost }) => Format.usd(cost), right: true },
    { title: "hand-over", cell: countdown },
    {
      title: "side-call model",
      cell: ({ side_call }) => `${side_call.model ?? "the host's choice"} (${side_call.source})`,
    },
  ])
  return live_count > live.length ? [...table, `… and ${Format.count(live_count - live.length)} more`] : table
}

function renderToday({ cost, unpriced_requests, side_calls, side_call_cost }: Status["today"]): string {
  const unpriced = unpriced_requests > 0 ? ` and ${Format.plural(unpriced_requests, "request")} of unknown price` : ""
  return `Today: agents ${Format.usd(cost)}${unpriced}; Tenure's ${Format.plural(side_calls, "side call")} ${Format.usd(side_call_cost)}.`
}

export const status = Command.make(
  "status",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    const { url, pid, version } = (yield* Service.connect).info
    const current = yield* Service.ask((client) => client.service.status())
    yield* Output.print(json, { service: { url, pid, version }, ...current }, () => [
      `Tenure ${version} at ${url} (process ${pid})`,
      renderToday(current.today),
      "",
      ...renderLive(current),
      ...current.problems.map((problem) => `\n! ${problem}`),
    ])
  }),
).pipe(Command.withDescription("Show live sessions, their countdowns and today's spend."))
