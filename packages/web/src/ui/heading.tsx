import { Group, Text, Title } from "@mantine/core"
import { useDocumentTitle } from "@mantine/hooks"
import type { ReactNode } from "react"

interface Props {
  readonly title: string
  readonly note?: ReactNode
  readonly children?: ReactNode
}

export function Heading({ title, note, children }: Props): ReactNode {
  useDocumentTitle(`${title} · Tenure`)
  return (
    <Group justify="space-between" gap="sm">
      <div>
        <Title order={1} fz={22} fw={650} lts="-0.02em">
          {title}
        </Title>
        <Text size="sm" c="dimmed">
          {note}
        </Text>
      </div>
      <Group gap="xs">{children}</Group>
    </Group>
  )
}
