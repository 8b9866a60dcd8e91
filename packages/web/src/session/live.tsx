import { Anchor } from "@mantine/core"
import type { Session } from "@tenure/schema/session"
import type { ReactNode } from "react"
import { Format } from "../format"
import { Route } from "../route"
import { Queries } from "../service/queries"
import { Empty } from "../ui/empty"
import { type Column, Grid } from "../ui/grid"
import { Loaded } from "../ui/loaded"
import { Paged } from "../ui/paged"
import { Panel } from "../ui/panel"
import { Columns } from "./columns"
import { Departed } from "./departed"
import { SessionLink } from "./session-link"
import { Standing } from "./standing"

const COLUMNS: readonly Column<Session.Info>[] = [
  { title: "Session", cell: ({ host, id }) => <SessionLink host={host} session={id} /> },
  { title: "State", cell: (session) => <Standing session={session} /> },
  ...Columns.about,
  { title: "Cost", kind: "number", cell: ({ cost }) => Format.usd(cost) },
]

interface Props {
  readonly project?: string
  readonly limit: number
  readonly hideEmpty?: boolean
}

export function Live({ project, limit, hideEmpty }: Props): ReactNode {
  const query = Queries.useStatus()
  const { live = [], live_count = 0 } = query.data ?? {}
  const sessions = [...live, ...Departed.useRecent(live)].filter((one) => !project || one.project === project)
  if (hideEmpty && sessions.length === 0) return null
  const unlisted = live_count > live.length && ` These are the latest ${live.length} of ${Format.count(live_count)}.`
  return (
    <Panel title="Live sessions" note={<>Tenure learns from a session when it is handed over.{unlisted}</>}>
      <Loaded query={query} height={80}>
        {() =>
          sessions.length === 0 ? (
            <Empty title="No session is running">
              After <code>tenure install</code>, each one shows here with its countdown to hand-over.{" "}
              {project && (
                <Anchor inherit underline="always" href={Route.href({ view: "sessions" })}>
                  Show all projects
                </Anchor>
              )}
            </Empty>
          ) : (
            <Paged items={sessions} size={limit}>
              {(rows) => <Grid label="Live" rows={rows} keyOf={Departed.keyOf} columns={COLUMNS} />}
            </Paged>
          )
        }
      </Loaded>
    </Panel>
  )
}
