import { Button, Stack, Text } from "@mantine/core"
import type { Client } from "@tenure/client"
import type { CallOptions } from "@tenure/client/transport"
import type { Saving } from "@tenure/schema/saving"
import type { Session } from "@tenure/schema/session"
import { type ReactNode, useMemo } from "react"
import { ContextChart } from "../chart/context-chart"
import { Format } from "../format"
import { Queries } from "../service/queries"
import { Empty } from "../ui/empty"
import { Figure } from "../ui/figure"
import { Heading } from "../ui/heading"
import { Loaded } from "../ui/loaded"
import { Panel } from "../ui/panel"
import { Refusal } from "../ui/refusal"
import { Moment } from "./moment"
import { Moments } from "./moments"
import { Standing } from "./standing"

const LIVE_EVERY_MS = 4000

interface Story extends Moment.Sources {
  /** Absent for a sub-agent's session. */
  readonly info?: Session.Info
  readonly saving: Saving.Info
  /** Whether this token may see flags and side calls. */
  readonly whole: boolean
}

async function load(client: Client, ref: Session.Ref, call: CallOptions): Promise<Story> {
  const [[info], { steps }, flags, cuts, sideCalls, saving] = await Promise.all([
    client.session.list(ref, call),
    client.report.timeline(ref, call),
    Queries.ifAllowed(client.guard.list(ref, call)),
    client.context.cuts(ref, call),
    Queries.ifAllowed(client.sideCall.list(ref, call)),
    client.context.saving(ref, call),
  ])
  return { info, steps, flags: flags ?? [], cuts, sideCalls: sideCalls ?? [], saving, whole: sideCalls !== null }
}

const sum = (values: readonly (number | undefined)[]): number =>
  values.reduce<number>((total, value = 0) => total + value, 0)

const actions = ({ turns, calls }: NonNullable<Story["info"]>): string =>
  turns === undefined || calls === undefined
    ? "Prompts and tool calls were not imported"
    : `${Format.plural(turns, "prompt")}, ${Format.plural(calls, "tool call")}`

function Figures({ story: { info, steps, sideCalls, saving, whole } }: { readonly story: Story }): ReactNode {
  const misses = steps.flatMap(({ miss }) => miss ?? [])
  const missed = sum(misses.map(({ cost }) => cost))
  const net = saving.net - sum(sideCalls.map(({ cost }) => cost))
  return (
    <dl className="figures">
      <Figure label="Cost" value={Format.usd(info?.cost)} note={info && actions(info)} />
      <Figure
        label="Saved by Tenure"
        value={Format.usd(net)}
        color={net > 0 ? "var(--good)" : undefined}
        note={whole ? "Estimate, net of side calls" : "Estimate, before side calls"}
      />
      <Figure
        label="Cache misses"
        value={Format.count(misses.length)}
        note={misses.length > 0 && `Estimated cost: ${Format.usd(missed || undefined)}`}
      />
      <Figure
        label="Largest context"
        value={Format.compact(steps.reduce((most, { context }) => Math.max(most, context), 0))}
        note={`Tokens, over ${Format.plural(steps.length, "request")}`}
      />
    </dl>
  )
}

function Body({ story }: { readonly story: Story }): ReactNode {
  const { steps, flags, cuts, sideCalls } = story
  const moments = useMemo(() => Moment.list({ steps, flags, cuts, sideCalls }), [steps, flags, cuts, sideCalls])
  return (
    <Stack>
      <Figures story={story} />
      <Panel title="Timeline" note="Tokens of context in each request. Grey dots are sub-agents and housekeeping.">
        {steps.length === 0 ? (
          <Empty title="No request yet">The chart begins with the model's first answer.</Empty>
        ) : (
          <ContextChart steps={steps} moments={moments} />
        )}
      </Panel>
      <Moments moments={moments} />
      {!story.whole && (
        <Text size="xs" c="dimmed">
          Flags and side calls are shown to admins only.
        </Text>
      )}
    </Stack>
  )
}

export function SessionView({ of }: { readonly of: Session.Ref }): ReactNode {
  const live = Queries.useStatus().data?.live.find(({ host, id }) => host === of.host && id === of.session)
  const query = Queries.useAnswer(["session", of], (client, call) => load(client, of, call), {
    everyMs: live && LIVE_EVERY_MS,
  })
  const handOver = Queries.useChange((client, ref: Session.Ref) => client.handover.now(ref))
  const info = live ?? query.data?.info
  const about = info && [info.host, info.model, info.directory, `began ${Format.time(info.started_at)}`]
  return (
    <>
      <Heading title={`Session ${of.session}`} note={about?.filter(Boolean).join(" · ")}>
        {info && <Standing session={info} />}
        {live && (
          <Button variant="default" size="xs" onClick={() => handOver.mutate(of)}>
            Hand over now
          </Button>
        )}
        <Refusal error={handOver.error} />
      </Heading>
      <Loaded query={query} height={480}>
        {(story) => <Body story={story} />}
      </Loaded>
    </>
  )
}
