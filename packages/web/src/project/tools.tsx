import { Button, Group, Text } from "@mantine/core"
import type { Tool } from "@tenure/schema/tool"
import { type ReactNode, useRef } from "react"
import { Format } from "../format"
import { Queries } from "../service/queries"
import { Empty } from "../ui/empty"
import { type Column, Grid } from "../ui/grid"
import { Loaded } from "../ui/loaded"
import { Paged } from "../ui/paged"
import { Panel } from "../ui/panel"
import { Refusal } from "../ui/refusal"
import { Tag } from "../ui/tag"
import { useFirstOrder } from "./first-order"

const TOOLS_SHOWN = 25

const STATES: Readonly<Record<Tool.Info["state"], { readonly rank: number; readonly tag: ReactNode }>> = {
  hidden: { rank: 0, tag: <Tag tone="good">Hidden</Tag> },
  kept: { rank: 1, tag: <Tag tone="mantine-color-anchor">Kept</Tag> },
  shown: { rank: 2, tag: <Tag>Shown</Tag> },
  essential: { rank: 3, tag: <Tag>Essential</Tag> },
}

const keyOf = ({ host, name }: Tool.Info): string => `${host}:${name}`

function Actions({ project, tool: { host, name, state } }: { project: string; tool: Tool.Info }): ReactNode {
  const change = Queries.useChange((client, action: Tool.Change["action"]) =>
    client.context.changeTools({ project, host, action, names: [name] }),
  )
  const toggle = useRef<HTMLButtonElement>(null)
  if (state === "essential") return null
  const button = (label: string) => ({
    variant: "default",
    size: "compact-xs",
    "aria-label": `${label} ${name}`,
    children: label,
  })
  // That button goes once it has worked, and the focus must not go with it.
  function restore(): void {
    toggle.current?.focus()
    change.mutate("restore")
  }
  const kept = state === "kept"
  return (
    <>
      <Group gap={6} justify="end" wrap="nowrap">
        {state === "hidden" && <Button {...button("Restore")} onClick={restore} />}
        <Button
          {...button(kept ? "Stop keeping" : "Keep")}
          ref={toggle}
          onClick={() => change.mutate(kept ? "restore" : "keep")}
        />
      </Group>
      <Refusal error={change.error} />
    </>
  )
}

const columns = (project: string): Column<Tool.Info>[] => [
  { title: "Tool", kind: "wide", cell: ({ name, via }) => (via ? `${name} (in ${via})` : name) },
  { title: "State", cell: ({ state }) => STATES[state].tag },
  { title: "Host", cell: ({ host }) => host },
  { title: "Tokens", kind: "number", cell: ({ tokens }) => (tokens > 0 ? Format.count(tokens) : "") },
  { title: "Unused for", kind: "number", cell: ({ unused_sessions }) => Format.plural(unused_sessions, "session") },
  {
    title: "Last used",
    kind: "number",
    cell: ({ used_at }) => (used_at === undefined ? "Never" : Format.date(used_at)),
  },
  { title: "Change", kind: "number", cell: (tool) => <Actions project={project} tool={tool} /> },
]

export function Tools({ project }: { readonly project: string }): ReactNode {
  const query = Queries.useAnswer(["tools", project], (client, call) => client.context.tools({ project }, call))
  const tools = useFirstOrder(query.data, keyOf, ({ state }) => STATES[state].rank)
  const hidden = tools.filter(({ state }) => state === "hidden").length
  return (
    <Panel
      title="Tools in this project"
      note="Every request pays for each tool's definition, so Tenure hides those that go unused."
      aside={hidden > 0 && <Tag tone="good">{Format.count(hidden)} hidden</Tag>}
    >
      <Loaded query={query}>
        {() =>
          tools.length === 0 ? (
            <Empty title="No tools known yet">They are listed once a session that called one is handed over.</Empty>
          ) : (
            <>
              <Paged items={tools} size={TOOLS_SHOWN}>
                {(rows) => <Grid label="Tools" rows={rows} keyOf={keyOf} columns={columns(project)} />}
              </Paged>
              <Text size="xs" c="dimmed" mt="sm">
                Restore shows a tool again until it next goes unused. Keep shows it for good. Tokens are estimates.
              </Text>
            </>
          )
        }
      </Loaded>
    </Panel>
  )
}
