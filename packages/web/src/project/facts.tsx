import { Button, Group, TextInput } from "@mantine/core"
import { type ReactNode, type SyntheticEvent, useState } from "react"
import { Queries } from "../service/queries"
import { Empty } from "../ui/empty"
import { Loaded } from "../ui/loaded"
import { Paged } from "../ui/paged"
import { Panel } from "../ui/panel"
import { FactItem } from "./fact-item"
import { useFirstOrder } from "./first-order"

const FACTS_SHOWN = 20

function AddFact({ project }: { readonly project: string }): ReactNode {
  const [text, setText] = useState("")
  const add = Queries.useChange(async (client, given: string) => {
    await client.fact.add({ project, text: given })
    setText((current) => (current === given ? "" : current))
  })
  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    add.mutate(text)
  }
  return (
    <form onSubmit={submit}>
      <Group align="start" gap="xs" wrap="nowrap" mb="xs">
        <TextInput
          flex={1}
          aria-label="New fact"
          placeholder="Something that every session should know"
          value={text}
          onChange={({ target }) => setText(target.value)}
          error={add.error && Queries.explain(add.error)}
          errorProps={{ role: "alert" }}
        />
        <Button type="submit">Add fact</Button>
      </Group>
    </form>
  )
}

export function Facts({ project }: { readonly project: string }): ReactNode {
  const query = Queries.useAnswer(["facts", project], (client, call) => client.fact.list({ project, all: true }, call))
  const facts = useFirstOrder(
    query.data,
    ({ id }) => id,
    ({ state }) => Number(state !== "active"),
  )
  return (
    <Panel title="What this project has taught" note="New sessions start with the best of these, and skip the detour.">
      <AddFact project={project} />
      <Loaded query={query}>
        {() =>
          facts.length === 0 ? (
            <Empty title="No facts yet">
              When an agent gets past a failing command, Tenure keeps the fix. You can add your own above.
            </Empty>
          ) : (
            <Paged items={facts} size={FACTS_SHOWN}>
              {(page) => (
                <ul className="rows">
                  {page.map((fact) => (
                    <FactItem key={fact.id} fact={fact} />
                  ))}
                </ul>
              )}
            </Paged>
          )
        }
      </Loaded>
    </Panel>
  )
}
