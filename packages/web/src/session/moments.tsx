import { SegmentedControl, Text } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { Format } from "../format"
import { Empty } from "../ui/empty"
import { type Column, Grid } from "../ui/grid"
import { Paged } from "../ui/paged"
import { Panel } from "../ui/panel"
import { Tag } from "../ui/tag"
import { Moment } from "./moment"

const ROWS_SHOWN = 15

function Kind({ kind }: Moment.Info): ReactNode {
  const { tone, label } = Moment.KINDS.find((one) => one.kind === kind)!
  return <Tag tone={tone}>{label}</Tag>
}

const Account = ({ title, detail }: Moment.Info): ReactNode => (
  <>
    {title}
    <Text size="xs" c="dimmed" lineClamp={8} style={{ whiteSpace: "pre-wrap" }}>
      {detail}
    </Text>
  </>
)

const COLUMNS: readonly Column<Moment.Info>[] = [
  { title: "Kind", cell: Kind },
  { title: "What happened", kind: "wide", cell: Account },
  { title: "Time", kind: "number", cell: ({ at }) => Format.time(at) },
  { title: "Request", kind: "number", cell: ({ step }) => Format.count(step) },
  { title: "Cost", kind: "number", cell: ({ cost }) => cost },
]

export function Moments({ moments }: { readonly moments: readonly Moment.Info[] }): ReactNode {
  const [shown, setShown] = useState("all")
  const choices = Moment.KINDS.flatMap(({ kind, plural }) => {
    const { length } = moments.filter((moment) => moment.kind === kind)
    return length > 0 ? { value: kind, label: `${plural} ${Format.count(length)}` } : []
  })
  const filter = choices.length > 1 && (
    <SegmentedControl
      aria-label="Kind of event"
      size="xs"
      data={[{ value: "all", label: "All" }, ...choices]}
      value={shown}
      onChange={setShown}
      style={{ overflowX: "auto" }}
    />
  )
  return (
    <Panel title="Events" aside={filter}>
      {moments.length === 0 ? (
        <Empty title="Nothing out of the ordinary">Cache misses, flags, cuts and side calls are listed here.</Empty>
      ) : (
        <Paged key={shown} items={moments.filter(({ kind }) => shown === "all" || kind === shown)} size={ROWS_SHOWN}>
          {(rows) => <Grid label="Oldest first" rows={rows} keyOf={({ id }) => id} columns={COLUMNS} />}
        </Paged>
      )}
    </Panel>
  )
}
