import { Group, Text, Title } from "@mantine/core"
import { type ReactNode, useId } from "react"

interface Props {
  readonly title: string
  readonly note?: ReactNode
  readonly aside?: ReactNode
  readonly children: ReactNode
}

export function Panel({ title, note, aside, children }: Props): ReactNode {
  const id = useId()
  return (
    <section className="panel" aria-labelledby={id}>
      <Group justify="space-between" align="start" gap="xs" mb="sm">
        <div>
          <Title order={2} id={id} fz={15} fw={600}>
            {title}
          </Title>
          {note && (
            <Text size="xs" c="dimmed" mt={2}>
              {note}
            </Text>
          )}
        </div>
        {aside}
      </Group>
      {children}
    </section>
  )
}
