import type { Client } from "@tenure/client"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { WhichSession } from "../which-session"

const SHOWN = 20

type Raised = Awaited<ReturnType<Client["guard"]["list"]>>[number]

const OUTCOMES: Record<Raised["outcome"], string> = {
  judging: "the judge is being asked",
  spared: "left alone",
  unjudged: "left alone: no judge, and the loop was not certain",
  dropped: "dropped: the agent had recovered or stopped",
  nudged: "nudged",
  reported: "you were told",
  stopped: "stopped",
  shadow: "recorded only (shadow)",
}

function verdictOf({ verdict, error }: Raised): string | undefined {
  if (!verdict) return error && `none. ${error}`
  return `${verdict.stuck ? "stuck" : "not stuck"}, confidence ${verdict.confidence}${verdict.reason ? `: ${verdict.reason}` : ""}`
}

function render(flag: Raised): string[] {
  const cost = `${flag.estimated ? "about " : ""}${Format.usd(flag.cost)}${flag.model && flag.cost !== 0 ? ` on ${flag.model}` : ""}`
  const details = {
    evidence: flag.evidence,
    verdict: verdictOf(flag),
    outcome: OUTCOMES[flag.outcome],
    nudge: flag.nudge,
    cost,
  }
  return [
    `${Format.time(flag.at)}  ${flag.host} ${flag.session}${flag.child ? ` (sub-agent ${flag.child})` : ""}, call ${flag.call}: ${flag.rule}`,
    ...Object.entries(details).flatMap(([name, text]) => (text ? [`  ${name.padEnd(8)}  ${text}`] : [])),
    "",
  ]
}

export const guard = Command.make(
  "guard",
  {
    ...WhichSession.flags,
    limit: Flag.Int("limit").pipe(
      Flag.withDescription(`How many to list: ${SHOWN}, or all with --json`),
      Flag.optional,
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ host, session, json, ...given }) {
    const limit = Option.getOrElse(given.limit, () => (json ? undefined : SHOWN))
    const flags = yield* Service.ask((client) => client.guard.list({ host, session, limit }))
    const spent = flags.reduce((sum, flag) => sum + (flag.cost ?? 0), 0)
    const total = `${flags.some((flag) => flag.cost === undefined) ? "at least " : ""}${Format.usd(spent)}`
    const scope =
      flags.length === limit
        ? `The latest ${Format.plural(limit, "flag")} (--limit lists more)`
        : Format.plural(flags.length, "flag")
    yield* Output.print(json, flags, () =>
      flags.length === 0
        ? ["The loop guard has flagged nothing."]
        : [...flags.flatMap(render), `${scope}; the judge cost ${total}.`],
    )
  }),
).pipe(Command.withDescription("List the loops that were flagged, with evidence, verdict and cost."))
