import { Stack, Text } from "@mantine/core"
import type { ReactNode } from "react"

export function Empty({ title, children }: { readonly title: string; readonly children?: ReactNode }): ReactNode {
  return (
    <Stack align="center" gap={4} py="xl" ta="center">
      <Text fw={600}>{title}</Text>
      <Text size="sm" c="dimmed" maw={460} lh={1.7}>
        {children}
      </Text>
    </Stack>
  )
}
