import { Text } from "@mantine/core"
import type { Report } from "@tenure/schema/report"
import type { ReactNode } from "react"
import { Format } from "../format"
import { Empty } from "../ui/empty"
import { Panel } from "../ui/panel"
import { Tag } from "../ui/tag"
import { Amount } from "./amount"

export function Savings({ report: { savings, would_save } }: { readonly report: Report.Info }): ReactNode {
  const { parts, side_calls, side_call_cost, unpriced_side_calls, net } = savings
  const unpriced = unpriced_side_calls > 0 ? `, ${Format.count(unpriced_side_calls)} at an unknown price` : ""
  return (
    <Panel title="Savings" aside={<Tag>Estimate</Tag>}>
      {side_calls === 0 && parts.every(({ cost }) => cost === 0) ? (
        <Empty title="Nothing saved in this period">
          After <code>tenure install</code>, Tenure cuts unused tools and stale output from your agents' requests.
        </Empty>
      ) : (
        <ul className="rows">
          {parts.map(({ kind, title, cost }) => (
            <li key={kind}>
              <Amount label={title} value={Format.usd(cost)} />
            </li>
          ))}
          <li>
            <Amount
              label={`Tenure's own side calls (${Format.count(side_calls)}${unpriced})`}
              value={Format.usd(-side_call_cost)}
            />
          </li>
          <li>
            <Amount label={<b>Net</b>} value={Format.usd(net)} color={net < 0 ? "var(--bad)" : "var(--good)"} />
          </li>
        </ul>
      )}
      {would_save > 0 && (
        <Text size="xs" c="dimmed" mt={4}>
          Cuts would have saved about <b>{Format.usd(would_save)}</b> in sessions that ran without them.
        </Text>
      )}
    </Panel>
  )
}
