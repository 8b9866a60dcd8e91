import type { Client } from "@tenure/client"
import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"
import { Text } from "../text"

type Fact = Awaited<ReturnType<Client["fact"]["get"]>>
type Listed = Awaited<ReturnType<Client["fact"]["list"]>>[number]

const one = { id: Argument.String("id"), json: Output.json }
const here = (all?: boolean) => Service.ask((client) => client.fact.list({ directory: process.cwd(), all }))

const standing = (fact: Listed): string => (fact.state !== "active" ? fact.state : fact.injected ? "given" : "spare")

function table(facts: readonly Listed[]): string[] {
  if (facts.length === 0)
    return ["No facts for this project yet. They are learnt at hand-over; `tenure facts add` takes your own."]
  const spare = facts.some((fact) => standing(fact) === "spare")
  return [
    ...Table.render(facts, [
      { title: "id", cell: ({ id }) => id },
      { title: "state", cell: standing },
      { title: "uses", cell: ({ kind, uses }) => (kind === "user" ? "yours" : Format.count(uses)), right: true },
      { title: "fact", cell: ({ text }) => text },
    ]),
    ...(spare
      ? ["", "A new session starts without the spare facts: see `facts` and `fact_tokens` in `tenure config`."]
      : []),
  ]
}

function details(fact: Fact): string[] {
  return [
    fact.text,
    `${fact.id}, ${fact.state}${fact.retired_for ? `: ${fact.retired_for}` : ""}, in ${fact.project}`,
    fact.kind === "user"
      ? `Added by you, ${Format.time(fact.at)}.`
      : `Worded by ${fact.kind === "proposed" ? "the proposer" : "a template"}; ${Format.plural(fact.uses, "use")}.`,
    ...(fact.files.length > 0 ? [`Rests on ${fact.files.join(", ")}.`] : []),
    ...fact.evidence.flatMap((evidence) => [
      "",
      `${Format.time(evidence.at)}  ${evidence.host} ${evidence.session}: ${Format.plural(evidence.calls, "call")} lost, about ${Format.count(evidence.tokens)} tokens`,
      `  failed  ${Text.inert(evidence.failed)}`,
      `  error   ${Text.inert(evidence.error)}`,
      ...evidence.worked.map((command) => `  worked  ${Text.inert(command)}`),
    ]),
  ]
}

const show = Command.make("show", one, ({ id, json }) =>
  Effect.flatMap(
    Service.ask((client) => client.fact.get({ id })),
    (fact) => Output.print(json, fact, details),
  ),
).pipe(Command.withDescription("Show a fact with its evidence."))

const add = Command.make(
  "add",
  { words: Argument.String("text").pipe(Argument.atLeast(1)), json: Output.json },
  Effect.fnUntraced(function* ({ words, json }) {
    const fact = yield* Service.ask((client) => client.fact.add({ directory: process.cwd(), text: words.join(" ") }))
    const given = json || (yield* here()).some(({ id, injected }) => id === fact.id && injected)
    const effect = given
      ? "New sessions in this project start with it."
      : "No session gets it yet: see `facts` and `fact_tokens` in `tenure config`."
    yield* Output.print(json, fact, () => [`Added ${fact.id}. ${effect}`])
  }),
).pipe(Command.withDescription("Add a fact in your own words."))

const forget = Command.make("forget", one, ({ id, json }) =>
  Effect.flatMap(
    Service.ask((client) => client.fact.forget({ id })),
    (fact) =>
      Output.print(json, fact, () => [
        `Forgot ${fact.id}: ${fact.text}`,
        `\`tenure facts restore ${fact.id}\` undoes this.`,
      ]),
  ),
).pipe(Command.withDescription("Take a fact out of use. It is not learnt again."))

const restore = Command.make("restore", one, ({ id, json }) =>
  Effect.flatMap(
    Service.ask((client) => client.fact.restore({ id })),
    (fact) => Output.print(json, fact, () => [`Restored ${fact.id}: ${fact.text}`]),
  ),
).pipe(Command.withDescription("Put a forgotten or retired fact back in use."))

const exportLines = Command.make(
  "export",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    const lines = (yield* here()).map(({ text }) => `- ${text}`)
    if (json || lines.length > 0) yield* Output.print(json, lines, () => lines)
  }),
).pipe(Command.withDescription("Print the facts as lines for an AGENTS.md."))

export const facts = Command.make(
  "facts",
  {
    all: Flag.Boolean("all").pipe(Flag.withDefault(false), Flag.withDescription("Include the retired and forgotten")),
    json: Output.json,
  },
  ({ all, json }) => Effect.flatMap(here(all), (listed) => Output.print(json, listed, table)),
).pipe(
  Command.withDescription("List what sessions in this project have found out, or manage it."),
  Command.withSubcommands([show, add, forget, restore, exportLines]),
)
