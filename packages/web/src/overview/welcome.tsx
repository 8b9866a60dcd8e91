import { Stack, Text, Timeline, Title } from "@mantine/core"
import type { ReactNode } from "react"

const STEPS = [
  { title: "See what you have spent", command: "tenure import", text: "reads the history that your agents keep." },
  { title: "Start saving", command: "tenure install", text: "connects the agents on this machine." },
  { title: "Work as usual", text: "Sessions appear here as they run, and each teaches the next." },
]

export function Welcome(): ReactNode {
  return (
    <Stack className="panel" align="center" py={56} gap="xl">
      <Title order={2} fz={18} fw={600}>
        Nothing to show yet
      </Title>
      <Timeline bulletSize={26} lineWidth={2}>
        {STEPS.map(({ title, command, text }, index) => (
          <Timeline.Item key={title} title={title} bullet={index + 1}>
            <Text size="sm" c="dimmed">
              {command && <code>{command}</code>} {text}
            </Text>
          </Timeline.Item>
        ))}
      </Timeline>
    </Stack>
  )
}
