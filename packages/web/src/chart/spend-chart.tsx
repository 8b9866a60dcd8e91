import type { Report } from "@tenure/schema/report"
import type { ChartConfiguration } from "chart.js"
import { type ReactNode, useCallback } from "react"
import { Format } from "../format"
import { Period } from "../period"
import { Canvas, type Palette } from "./canvas"

function configuration(
  { by, rows }: Report.Info,
  since: string | undefined,
  color: Palette,
): ChartConfiguration<"bar"> {
  const byKey = new Map(rows.map((row) => [row.key, row]))
  const keys = [...new Set([...Period.keys(by, since ?? rows[0]!.key), ...byKey.keys()])].sort()
  const name = by === "month" ? Format.calendarMonth : Format.calendarDay
  const describe = (row: Report.Row | undefined): string[] =>
    row ? [Format.cost(row), Format.plural(row.requests, "request")] : ["No requests"]
  return {
    type: "bar",
    data: {
      labels: keys.map((key) => name(Date.parse(key))),
      datasets: [
        {
          data: keys.map((key) => byKey.get(key)?.known_cost ?? 0),
          backgroundColor: color("spend"),
          borderRadius: 3,
          maxBarThickness: 44,
        },
      ],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => describe(byKey.get(keys[dataIndex]!)) } } },
      scales: {
        x: {
          grid: { display: false },
          border: { color: color("line") },
          ticks: { maxRotation: 0, autoSkipPadding: 28 },
        },
        y: {
          grid: { color: color("line") },
          border: { display: false },
          ticks: { maxTicksLimit: 5, callback: (value) => Format.axisUsd(Number(value)) },
        },
      },
    },
  }
}

export function SpendChart({ report, since }: { readonly report: Report.Info; readonly since?: string }): ReactNode {
  const configure = useCallback((color: Palette) => configuration(report, since, color), [report, since])
  const peak = report.rows.reduce((most, row) => (row.known_cost > most.known_cost ? row : most))
  const label = `Spend by ${report.by}. The highest is ${Format.cost(peak)}, for ${peak.key}.`
  return <Canvas label={label} height={230} configure={configure} />
}
