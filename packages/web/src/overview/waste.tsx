import { Text } from "@mantine/core"
import type { Report } from "@tenure/schema/report"
import type { ReactNode } from "react"
import { Format } from "../format"
import { Empty } from "../ui/empty"
import { Panel } from "../ui/panel"
import { Prose } from "../ui/prose"
import { Tag } from "../ui/tag"
import { Amount, Bar } from "./amount"

const MIN_NAMED_SHARE = 0.001
const WHOLLY_STUDIED_SHARE = 0.95

export function Waste({ report: { waste, studied_cost, total } }: { readonly report: Report.Info }): ReactNode {
  const found = waste.filter(({ tokens }) => tokens > 0)
  return (
    <Panel title="Waste" note="Kinds overlap, so they do not add up" aside={<Tag>Estimate</Tag>}>
      {found.length === 0 && <Empty title="No waste found in this period" />}
      <ul className="rows">
        {found.map(({ kind, title, count, cost, remedy }) => (
          <li key={kind}>
            <Amount
              value={Format.usd(cost === 0 && total.unpriced_requests > 0 ? undefined : cost)}
              label={
                <>
                  <Text span inherit fw={500} mr={6}>
                    {title}
                  </Text>{" "}
                  <Text span size="xs" c="dimmed">
                    {Format.plural(count, "case")}
                    {cost > total.known_cost * MIN_NAMED_SHARE &&
                      `, ${Format.percent(cost / total.known_cost)} of spend`}
                  </Text>
                </>
              }
            />
            <Bar share={Math.min(1, cost / (total.known_cost || 1))} color="orange.5" />
            <Text size="xs" c="dimmed">
              <Prose text={remedy} />
            </Text>
          </li>
        ))}
      </ul>
      {studied_cost < total.known_cost * WHOLLY_STUDIED_SHARE && (
        <Text size="xs" c="dimmed" mt="xs">
          Tool calls have been read for {Format.usd(studied_cost)} of this spend, so only the waste of caches is
          complete. <code>tenure import --full</code> reads all that is stored.
        </Text>
      )}
    </Panel>
  )
}
