import type { Client } from "@tenure/client"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"
import { WhichSession } from "../which-session"

type Saving = Awaited<ReturnType<Client["context"]["saving"]>>
type Holdout = NonNullable<Saving["holdout"]>

function holdoutLines({ cut, untouched, saved, margin }: Holdout): string[] {
  const group = ({ sessions, mean_cost }: Holdout["cut"]): string =>
    `${Format.plural(sessions, "session")} at ${Format.usd(mean_cost)} each`
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`
  return [
    "",
    `Measured by the holdout. Cut: ${group(cut)}. Untouched: ${group(untouched)}.`,
    saved === undefined
      ? "That is too few to compare."
      : `Saved ${percent(saved)}, give or take ${percent(margin!)} (95%)${Math.abs(saved) < margin! ? ": not yet told apart from chance" : ""}.`,
  ]
}

function savingLines({ parts, net, shadow_net, holdout }: Saving): string[] {
  return [
    ...Table.render(parts, [
      { title: "mechanism", cell: ({ title }) => title },
      { title: "tokens not sent", cell: ({ tokens }) => Format.count(tokens), right: true },
      { title: "gross", cell: ({ gross }) => Format.usd(gross), right: true },
      { title: "cache rewrites", cell: ({ rewrite_cost }) => Format.usd(rewrite_cost), right: true },
      { title: "recalls", cell: ({ recalls }) => Format.count(recalls), right: true },
      { title: "way back", cell: ({ recall_cost }) => Format.usd(recall_cost), right: true },
      { title: "net", cell: (part) => Format.usd(part.net), right: true },
    ]),
    "",
    `An estimated ${Format.usd(net)} at API prices. \`tenure report\` also subtracts Tenure's side calls.`,
    ...(shadow_net === 0 ? [] : [`The sessions in shadow mode would have saved ${Format.usd(shadow_net)}.`]),
    ...(holdout ? holdoutLines(holdout) : []),
  ]
}

export const savings = Command.make(
  "savings",
  { ...WhichSession.flags, json: Output.json },
  Effect.fnUntraced(function* ({ json, ...query }) {
    if (query.session !== undefined) yield* WhichSession.find(query)
    yield* Output.print(json, yield* Service.ask((client) => client.context.saving(query)), savingLines)
  }),
).pipe(Command.withDescription("Show what cutting the context saved, and what the holdout measured."))
