import { Anchor, Stack, Text } from "@mantine/core"
import type { Report } from "@tenure/schema/report"
import type { ReactNode } from "react"
import { SpendChart } from "../chart/spend-chart"
import { Format } from "../format"
import { Period } from "../period"
import { Route } from "../route"
import { Projects } from "../service/projects"
import { Queries } from "../service/queries"
import { Live } from "../session/live"
import { Filters } from "../shell/filters"
import { Empty } from "../ui/empty"
import { Figure } from "../ui/figure"
import { Heading } from "../ui/heading"
import { Loaded } from "../ui/loaded"
import { Panel } from "../ui/panel"
import { Breakdown } from "./breakdown"
import { Savings } from "./savings"
import { Waste } from "./waste"
import { Welcome } from "./welcome"

const LIVE_SHOWN = 3

function Figures({ report: { total, savings, waste } }: { readonly report: Report.Info }): ReactNode {
  const input = Format.allTokens(total.tokens) - total.tokens.output
  const worst = waste.find(({ cost }) => cost > 0)
  const unpriced = total.unpriced_requests > 0 ? `, and ${Format.count(total.unpriced_requests)} of unknown price` : ""
  return (
    <dl className="figures">
      <Figure
        label="Spend"
        value={Format.usd(total.cost ?? (total.known_cost || undefined))}
        note={`${Format.plural(total.requests - total.unpriced_requests, "request")}${unpriced}`}
      />
      <Figure
        label="Saved by Tenure"
        value={Format.usd(savings.net)}
        color={savings.net > 0 ? "var(--good)" : undefined}
        note="Estimate, net of side calls"
      />
      <Figure
        label="Largest waste"
        value={worst ? Format.usd(worst.cost) : "None"}
        note={worst ? `${worst.title}, estimate` : "With a known price"}
      />
      <Figure
        label="Tokens"
        value={Format.compact(Format.allTokens(total.tokens))}
        note={`${Format.percent(total.tokens.cache_read / (input || 1))} of input read from a cache`}
      />
    </dl>
  )
}

function NoSpend({ route }: { readonly route: Route.Info }): ReactNode {
  const projects = Projects.useAll()
  if (!projects) return null
  if (projects.length === 0) return <Welcome />
  return (
    <div className="panel">
      <Empty title="No requests in this period">
        Earlier ones are under{" "}
        <Anchor inherit underline="always" href={Route.href({ ...route, period: "all" })}>
          all time
        </Anchor>
        , and <code>tenure import</code> reads what your agents have stored.
      </Empty>
    </div>
  )
}

function Footnotes({ report: { unpriced_models, title_cost, zone } }: { readonly report: Report.Info }): ReactNode {
  return (
    <Text size="xs" c="dimmed">
      Costs are at API prices, also for use under a subscription. Days follow {zone}.
      {title_cost > 0 && ` Hosts spent ${Format.usd(title_cost)} more on naming sessions.`}
      {unpriced_models.length > 0 && (
        <>
          {" "}
          No price is known for {unpriced_models.map((model) => model || "an unnamed model").join(", ")}: give yours
          with <code>tenure config set prices</code>.
        </>
      )}
    </Text>
  )
}

export function Overview({ route }: { readonly route: Route.Info }): ReactNode {
  const scope = Period.scope(route)
  const query = Queries.useReport({ ...scope, by: scope.since ? "day" : "month" })
  const live = <Live project={route.project} limit={LIVE_SHOWN} hideEmpty />
  return (
    <>
      <Heading title="Overview" note="What your agents cost, and where it went">
        <Filters route={route} />
      </Heading>
      <Loaded query={query} height={420}>
        {(report) =>
          report.rows.length === 0 ? (
            <Stack>
              <NoSpend route={route} />
              {live}
            </Stack>
          ) : (
            <Stack>
              <Figures report={report} />
              <div className="pair">
                <Panel title={`Spend by ${report.by}`}>
                  <SpendChart report={report} since={scope.since} />
                </Panel>
                <Savings report={report} />
              </div>
              {live}
              <div className="pair">
                <Waste report={report} />
                <Breakdown route={route} />
              </div>
              <Footnotes report={report} />
            </Stack>
          )
        }
      </Loaded>
    </>
  )
}
