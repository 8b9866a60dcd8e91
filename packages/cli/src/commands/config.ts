import type { Client } from "@tenure/client"
import { Environment } from "@tenure/client/link/environment"
import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Failure } from "../failure"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"
import { Text } from "../text"

type Setting = Awaited<ReturnType<Client["setting"]["change"]>>

const key = Argument.String("key")
const project = Flag.Boolean("project").pipe(
  Flag.withDefault(false),
  Flag.withDescription("For this directory's project only"),
)

const show = ({ value }: Setting): string =>
  value === null ? "" : typeof value === "string" ? value : JSON.stringify(value)
const problems = (settings: readonly Setting[]): string[] =>
  settings.flatMap(({ problem }) => (problem ? `! ${problem}` : []))

export const settingsHere = Service.ask((client) =>
  client.setting.resolve({ directory: process.cwd(), settings: Environment.settings(process.env) }),
)

const change = Effect.fnUntraced(function* (given: {
  readonly key: string
  readonly value?: string
  readonly project: boolean
  readonly json: boolean
}) {
  const directory = given.project ? process.cwd() : undefined
  const changed = yield* Service.ask((client) =>
    client.setting.change({ key: given.key, value: given.value, directory }),
  )
  const here = (yield* settingsHere).find((setting) => setting.key === changed.key) ?? changed
  yield* Output.print(given.json, changed, () => [
    `${changed.key} is ${show(changed) || "not set"} (${changed.source}).`,
    ...problems([changed]),
    ...(here.source === changed.source ? [] : [`Here, ${show(here)} from the ${here.source} wins over it.`]),
  ])
})

const set = Command.make("set", { key, value: Argument.String("value"), project, json: Output.json }, change).pipe(
  Command.withDescription("Change a setting, in force at once."),
)

const unset = Command.make("unset", { key, project, json: Output.json }, change).pipe(
  Command.withDescription("Remove a setting."),
)

const get = Command.make(
  "get",
  { key, json: Output.json },
  Effect.fnUntraced(function* (given) {
    const found = (yield* settingsHere).find((setting) => setting.key === given.key.toLowerCase().replaceAll("-", "_"))
    if (!found)
      return yield* new Failure({ message: `There is no setting "${given.key}". \`tenure config\` lists them.` })
    return yield* Output.print(given.json, found, () => [show(found)])
  }),
).pipe(Command.withDescription("Print one setting's value."))

export const config = Command.make(
  "config",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    yield* Output.print(json, yield* settingsHere, (settings) => [
      ...Table.render(settings, [
        { title: "key", cell: (setting) => setting.key },
        { title: "value", cell: (setting) => Text.clip(show(setting), 40) },
        { title: "from", cell: ({ source }) => source },
        { title: "meaning", cell: ({ description }) => description },
      ]),
      ...problems(settings),
    ])
  }),
).pipe(
  Command.withDescription("List the settings and where each came from, or change one."),
  Command.withSubcommands([get, set, unset]),
)
