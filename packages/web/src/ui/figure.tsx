import { Box, Text } from "@mantine/core"
import type { ReactNode } from "react"

interface Props {
  readonly label: string
  readonly value: string
  readonly note: ReactNode
  readonly color?: string
}

/** One of the headline numbers, inside a `dl.figures`. */
export function Figure({ label, value, note, color }: Props): ReactNode {
  return (
    <div className="panel">
      <Text component="dt" size="sm" c="dimmed" fw={500}>
        {label}
      </Text>
      <Box component="dd" className="figure" c={color}>
        {value}
      </Box>
      <Text component="dd" size="xs" c="dimmed">
        {note}
      </Text>
    </div>
  )
}
