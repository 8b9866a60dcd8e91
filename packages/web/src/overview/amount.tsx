import { Box, Group } from "@mantine/core"
import type { ReactNode } from "react"

interface Props {
  readonly label: ReactNode
  readonly value: string
  readonly color?: string
}

/** A line of a bill. */
export const Amount = ({ label, value, color }: Props): ReactNode => (
  <Group justify="space-between" wrap="nowrap" align="baseline">
    <div>{label}</div>
    <Box className="number" fw={600} c={color}>
      {value}
    </Box>
  </Group>
)

export const Bar = ({ share, color }: { readonly share: number; readonly color: string }): ReactNode => (
  <Box h={4} my={6} bg="var(--wash)" bdrs={2}>
    <Box h={4} w={`${share * 100}%`} bg={color} bdrs={2} />
  </Box>
)
