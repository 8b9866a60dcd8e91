import { Box, Button, Group, Text } from "@mantine/core"
import type { Fact } from "@tenure/schema/fact"
import { Fragment, type ReactNode, useId } from "react"
import { Format } from "../format"
import { Queries } from "../service/queries"
import { SessionLink } from "../session/session-link"
import { Prose } from "../ui/prose"
import { Refusal } from "../ui/refusal"
import { Tag } from "../ui/tag"

function Evidence({ host, session, at, calls, tokens, failed, error, worked }: Fact.Evidence): ReactNode {
  const lines = [["Failed", failed], ["Error", error], ...worked.map((command) => ["Worked", command])]
  return (
    <Box mt="xs" pl="sm" style={{ borderLeft: "2px solid var(--line)" }}>
      <Text size="xs" c="dimmed">
        {Format.time(at)}, {Format.plural(calls, "call")} and about {Format.count(tokens)} tokens lost in{" "}
        <SessionLink host={host} session={session} />
      </Text>
      <dl className="evidence">
        {lines.map(([term, text], index) => (
          <Fragment key={index}>
            <dt>{term}</dt>
            <dd>
              <code>{text}</code>
            </dd>
          </Fragment>
        ))}
      </dl>
    </Box>
  )
}

function State({ state, injected }: Fact.Listed): ReactNode {
  if (state !== "active") return <Tag>{state === "retired" ? "Retired" : "Forgotten"}</Tag>
  return injected ? <Tag tone="good">In use</Tag> : <Tag>Spare</Tag>
}

export function FactItem({ fact }: { readonly fact: Fact.Listed }): ReactNode {
  const { id, text, kind, uses, at, evidence, retired_for, files } = fact
  const active = fact.state === "active"
  const textId = useId()
  const change = Queries.useChange((client, action: "forget" | "restore") => client.fact[action]({ id }))
  const about = [
    kind === "user" ? "Added by you" : Format.plural(uses, "use"),
    Format.date(at),
    files.length > 0 && `rests on ${files.join(", ")}`,
    retired_for,
  ]
  return (
    <li>
      <Group justify="space-between" align="start" wrap="nowrap">
        <div>
          <Text id={textId} size="sm" c={active ? undefined : "dimmed"}>
            <Prose text={text} />
          </Text>
          <Group gap="xs" mt={4}>
            <State {...fact} />
            <Text size="xs" c="dimmed">
              {about.filter(Boolean).join(" · ")}
            </Text>
          </Group>
        </div>
        <Button
          variant="default"
          size="xs"
          flex="none"
          aria-describedby={textId}
          onClick={() => change.mutate(active ? "forget" : "restore")}
        >
          {active ? "Forget" : "Restore"}
        </Button>
      </Group>
      <Refusal error={change.error} />
      {evidence.length > 0 && (
        <Box component="details" mt={6}>
          <summary>Evidence ({evidence.length})</summary>
          {evidence.map((one, index) => (
            <Evidence key={index} {...one} />
          ))}
        </Box>
      )}
    </li>
  )
}
