import { Button, SegmentedControl } from "@mantine/core"
import type { Report } from "@tenure/schema/report"
import { type ReactNode, useState } from "react"
import { Format } from "../format"
import { Period } from "../period"
import type { Route } from "../route"
import { Queries } from "../service/queries"
import { Filters } from "../shell/filters"
import { Empty } from "../ui/empty"
import { type Column, Grid } from "../ui/grid"
import { Heading } from "../ui/heading"
import { Loaded } from "../ui/loaded"
import { Panel } from "../ui/panel"
import { Columns } from "./columns"
import { Live } from "./live"
import { SessionLink } from "./session-link"

const LIVE_SHOWN = 10
const FIRST_ROWS = 25

type Sort = NonNullable<Report.Query["sort"]>
const SORTS: { value: Sort; label: string }[] = [
  { value: "time", label: "Latest" },
  { value: "cost", label: "Most expensive" },
]

const COLUMNS: readonly Column<Report.Row>[] = [
  { title: "Session", cell: ({ host, key }) => <SessionLink host={host!} session={key} /> },
  { title: "Last active", cell: ({ active_at }) => Format.time(active_at!) },
  ...Columns.about,
  { title: "Requests", kind: "number", cell: ({ requests }) => Format.count(requests) },
  { title: "Tokens", kind: "number", cell: ({ tokens }) => Format.compact(Format.allTokens(tokens)) },
  { title: "Cost", kind: "number", cell: Format.cost },
]

export function Sessions({ route }: { readonly route: Route.Info }): ReactNode {
  const [sort, setSort] = useState<Sort>("time")
  const [limit, setLimit] = useState(FIRST_ROWS)
  const query = Queries.useReport({ ...Period.scope(route), by: "session", sort, limit })
  return (
    <>
      <Heading title="Sessions" note="Each with its sub-agents">
        <Filters route={route} />
      </Heading>
      <Live project={route.project} limit={LIVE_SHOWN} />
      <Panel
        title="History"
        note="Figures count the requests within the period."
        aside={<SegmentedControl aria-label="Order" size="xs" data={SORTS} value={sort} onChange={setSort} />}
      >
        <Loaded query={query} height={320}>
          {({ rows, more }) =>
            rows.length === 0 ? (
              <Empty title="No sessions in this period">
                Choose a longer one, or read your agents' history with <code>tenure import</code>.
              </Empty>
            ) : (
              <>
                <Grid label="Past" rows={rows} keyOf={({ host, key }) => `${host}:${key}`} columns={COLUMNS} />
                {more && (
                  <Button variant="default" size="xs" mt="sm" onClick={() => setLimit(limit * 2)}>
                    Show more
                  </Button>
                )}
              </>
            )
          }
        </Loaded>
      </Panel>
    </>
  )
}
