import type { Report } from "@tenure/schema/report"
import type { ChartConfiguration, ChartDataset, TooltipItem } from "chart.js"
import { type ReactNode, useCallback } from "react"
import { Format } from "../format"
import { Moment } from "../session/moment"
import { Canvas, type Palette } from "./canvas"

const LANE_LABEL_PX = 92
const MAX_TOOLTIP_CHARS = 70
const MAX_TOOLTIP_ITEMS = 4

interface Point {
  readonly x: number
  readonly y: number
  readonly at: number
  readonly text: string
}

interface Props {
  readonly steps: readonly Report.Step[]
  readonly moments: readonly Moment.Info[]
}

const pointOf = ({ raw }: TooltipItem<"line">): Point => raw as Point
const clip = (text: string): string => (text.length > MAX_TOOLTIP_CHARS ? `${text.slice(0, MAX_TOOLTIP_CHARS)}…` : text)

function configuration({ steps, moments }: Props, color: Palette): ChartConfiguration<"line"> {
  const requests = (wanted: (step: Report.Step) => boolean): Point[] =>
    steps.flatMap((step, index) => {
      if (!wanted(step)) return []
      const text = `${step.child ? "Sub-agent: " : ""}${Format.count(step.context)} tokens, ${Format.usd(step.cost)}`
      return { x: index + 1, y: step.context, at: step.at, text }
    })
  const isMain = ({ child, purpose }: Report.Step): boolean => child === undefined && purpose === "agent"
  const dots = (tone: string, pointRadius: number): Omit<ChartDataset<"line">, "data"> => ({
    showLine: false,
    pointRadius,
    borderWidth: 0,
    backgroundColor: color(tone),
  })
  const lanes = Moment.KINDS.map(({ kind, tone }, lane) => ({
    ...dots(tone, 4),
    yAxisID: "lanes",
    data: moments
      .filter((moment) => moment.kind === kind)
      .map(({ step, at, title }): Point => ({ x: step, y: lane, at, text: clip(title) })),
  }))
  const border = { display: false }
  return {
    type: "line",
    data: {
      datasets: [
        {
          data: requests(isMain),
          borderColor: color("spend"),
          backgroundColor: color("spend-wash"),
          fill: "origin",
          borderWidth: 2,
          pointRadius: steps.length > 30 ? 0 : 3,
        },
        { ...dots("mantine-color-dimmed", 1.5), data: requests((step) => !isMain(step)) },
        ...lanes,
      ].map((dataset) => ({ yAxisID: "y", ...dataset, clip: false as const })),
    },
    options: {
      parsing: false,
      layout: { padding: { right: 6 } },
      interaction: { mode: "nearest", intersect: false },
      plugins: {
        tooltip: {
          filter: (_, index) => index < MAX_TOOLTIP_ITEMS,
          callbacks: {
            title: ([item]) => item && `Request ${pointOf(item).x} · ${Format.time(pointOf(item).at)}`,
            label: (item) => pointOf(item).text,
          },
        },
      },
      scales: {
        x: {
          type: "linear",
          min: 1,
          max: Math.max(2, steps.length),
          border,
          grid: { display: false },
          ticks: { precision: 0, maxRotation: 0, maxTicksLimit: 10 },
          title: { display: true, text: "Request" },
        },
        lanes: {
          type: "linear",
          position: "left",
          stack: "timeline",
          stackWeight: 2,
          reverse: true,
          min: -1,
          max: Moment.KINDS.length - 0.5,
          border,
          grid: { color: color("line") },
          afterFit: (axis) => void (axis.width = LANE_LABEL_PX),
          afterBuildTicks: (axis) => void (axis.ticks = Moment.KINDS.map((_, value) => ({ value }))),
          ticks: { autoSkip: false, callback: (lane) => Moment.KINDS[Number(lane)]?.plural },
        },
        y: {
          stack: "timeline",
          stackWeight: 5,
          beginAtZero: true,
          border,
          grid: { color: color("line") },
          ticks: { maxTicksLimit: 5, callback: (value) => Format.compact(Number(value)) },
        },
      },
    },
  }
}

export function ContextChart({ steps, moments }: Props): ReactNode {
  const configure = useCallback((color: Palette) => configuration({ steps, moments }, color), [steps, moments])
  const label = `Context size over ${Format.plural(steps.length, "request")}. The table of events lists its marks.`
  return <Canvas label={label} height={380} configure={configure} />
}
