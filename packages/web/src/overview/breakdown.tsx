import { Anchor, SegmentedControl } from "@mantine/core"
import type { Report } from "@tenure/schema/report"
import { type ReactNode, useState } from "react"
import { Format } from "../format"
import { Period } from "../period"
import { Route } from "../route"
import { Queries } from "../service/queries"
import { Loaded } from "../ui/loaded"
import { Paged } from "../ui/paged"
import { Panel } from "../ui/panel"
import { Amount, Bar } from "./amount"

const ROWS_SHOWN = 7
const CHOICES: { value: Report.By; label: string }[] = [
  { value: "model", label: "Model" },
  { value: "project", label: "Project" },
  { value: "host", label: "Host" },
]

export function Breakdown({ route }: { readonly route: Route.Info }): ReactNode {
  const [by, setBy] = useState<Report.By>("model")
  const query = Queries.useReport({ ...Period.scope(route), by })
  const name = (report: Report.Info, key: string): ReactNode =>
    report.by === "project" ? (
      <Anchor inherit title={key} href={Route.href({ ...route, project: key })}>
        {Format.project(key)}
      </Anchor>
    ) : (
      key || "(not named)"
    )
  return (
    <Panel
      title="Where it went"
      aside={<SegmentedControl aria-label="Group by" size="xs" data={CHOICES} value={by} onChange={setBy} />}
    >
      <Loaded query={query}>
        {(report) => (
          <Paged key={report.by} items={report.rows} size={ROWS_SHOWN}>
            {(rows) => (
              <ul className="rows">
                {rows.map((row) => (
                  <li key={row.key}>
                    <Amount label={name(report, row.key)} value={Format.cost(row)} />
                    <Bar share={row.known_cost / (report.total.known_cost || 1)} color="var(--spend)" />
                  </li>
                ))}
              </ul>
            )}
          </Paged>
        )}
      </Loaded>
    </Panel>
  )
}
