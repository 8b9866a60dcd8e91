import { Box, useComputedColorScheme } from "@mantine/core"
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js"
import { type ReactNode, useEffect, useRef } from "react"

Chart.register(BarController, BarElement, CategoryScale, Filler, LinearScale, LineController, LineElement, PointElement)
Chart.register(Tooltip)
Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false })
Object.assign(Chart.defaults.plugins.tooltip, { padding: 10, displayColors: false })

/** The value of one of the variables of style.css. */
export type Palette = (name: string) => string

interface Props {
  /** Says in words what the chart shows. */
  readonly label: string
  readonly height: number
  /** The chart is drawn again when this is another function. */
  readonly configure: (color: Palette) => ChartConfiguration<"bar"> | ChartConfiguration<"line">
}

export function Canvas({ label, height, configure }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  const scheme = useComputedColorScheme("light", { getInitialValueInEffect: false })
  useEffect(() => {
    let chart: Chart | undefined
    // By the next frame the theme's variables are in force.
    const frame = requestAnimationFrame(() => {
      const style = getComputedStyle(document.body)
      const color: Palette = (name) => style.getPropertyValue(`--${name}`)
      Chart.defaults.color = color("mantine-color-dimmed")
      Chart.defaults.font.family = style.fontFamily
      chart = new Chart(canvas.current!, configure(color) as ChartConfiguration)
    })
    return () => {
      cancelAnimationFrame(frame)
      chart?.destroy()
    }
  }, [configure, scheme])
  return (
    <Box pos="relative" h={height}>
      <canvas ref={canvas} role="img" aria-label={label} />
    </Box>
  )
}
