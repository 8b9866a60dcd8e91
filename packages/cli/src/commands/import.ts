import type { Import } from "@tenure/hosts/history/import"
import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { attempt } from "../failure"
import { Format } from "../format"
import { KnownHosts } from "../known-hosts"
import { Output } from "../output"
import { Progress } from "../progress"
import { ReportView } from "../report-view"
import { Service } from "../service"

const DETAIL_BYTES = 10e6
const PROBLEMS_SHOWN = 10

function problems({ skipped, rejected, unreadable }: Import.Result): string[] {
  const all = [
    ...unreadable.map(({ source, error }) => `! Could not read ${source}: ${error}`),
    ...skipped.map(({ source, lines }) => `! Skipped ${Format.plural(lines, "torn or unknown line")} in ${source}`),
    ...(rejected > 0 ? [`! Skipped ${Format.plural(rejected, "event")} with a value out of range`] : []),
  ]
  return all.length > PROBLEMS_SHOWN
    ? [...all.slice(0, PROBLEMS_SHOWN), `! ${all.length - PROBLEMS_SHOWN} more of these`]
    : all
}

function leftOut({ usage_only, found }: Import.Result): string[] {
  if (usage_only === 0) return []
  return [
    `For ${Format.count(usage_only)} of ${Format.plural(found, "transcript")}, only tokens and cost were read: their turns and calls are unknown, and they gave no facts and no waste but that of caches. \`tenure import --full\` reads the rest, which takes longer.`,
  ]
}

function summary(result: Import.Result, report: ReportView.Report): string[] {
  if (result.found === 0)
    return [...problems(result), "No stored history was found. `tenure install` watches new sessions."]
  return [
    result.read === 0
      ? "Nothing has changed since the last import."
      : `Imported ${Format.plural(result.sessions, "new session")}.`,
    ...problems(result),
    `In all, ${Format.plural(report.total.requests, "request")} cost ${ReportView.cost(report.total)}. \`tenure report\` breaks that down.`,
    ...leftOut(result),
    ...ReportView.waste(report),
    ...ReportView.notes(report),
  ]
}

export const importHistory = Command.make(
  "import",
  {
    names: Argument.String("host").pipe(Argument.withDescription("Every host when left out"), Argument.variadic()),
    full: Flag.Boolean("full").pipe(
      Flag.withDefault(false),
      Flag.withDescription("Read the tool calls of all sessions, not only of the latest. Slower"),
    ),
    sideCalls: Flag.Boolean("side-calls").pipe(
      Flag.withDefault(false),
      Flag.withDescription("Let a model word facts from what is read now, within the caps"),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ names, full, sideCalls, json }) {
    const hosts = names.length > 0 ? yield* Effect.forEach(new Set(names), KnownHosts.named) : yield* KnownHosts.all
    const { client } = yield* Service.connect
    const result = yield* attempt(async () => {
      const { Import } = await import("@tenure/hosts/history/import")
      using bar = Progress.bar("Importing")
      return await Import.run(client, {
        hosts,
        env: process.env,
        detailBytes: full ? Infinity : DETAIL_BYTES,
        sideCalls,
        progress: bar.show,
      })
    })
    const report = yield* attempt(() => client.report.get({ by: "host", zone: ReportView.zone() }))
    yield* Output.print(json, { ...result, total: report.total }, () => summary(result, report))
  }),
).pipe(Command.withDescription("Read the hosts' stored history. Safe to repeat."))
