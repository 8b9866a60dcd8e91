export * as Settings from "./settings"
import type { Field } from "@tenure/schema/field"
import type { Setting } from "@tenure/schema/setting"
import { Array, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { InstanceState } from "../effect/instance-state"
import { Errors } from "../errors"
import { Machine } from "../machine"
import { Catalogue } from "./catalogue"
import type { Key } from "./key"
import { Values } from "./values"

/** Whose settings are meant. A session's record is one. */
export interface Scope {
  readonly project?: string
  readonly settings?: Field.Environment
}

export interface Interface {
  /** Answers from memory, so it is cheap on a hook's path and safe inside a transaction. */
  readonly values: (scope: Scope) => Effect.Effect<Values.Interface>
  readonly list: (scope: Scope) => Effect.Effect<Setting.Info[]>
  readonly change: (
    name: string,
    text: string | undefined,
    project?: string,
  ) => Effect.Effect<Setting.Info, Errors.Invalid | Errors.Store>
  /** Gives a project the settings that it had under an earlier ID, and has not set anew. */
  readonly inherit: (project: string, former: string) => Effect.Effect<void, Errors.Store>
  readonly onChange: (listener: (name: string) => Effect.Effect<unknown, Errors.Store>) => void
  /** Keeps the variables that are settings. Any other could be a secret. */
  readonly known: (environment: Field.Environment) => Field.Environment
  /** Picks up what another node changed. */
  readonly reload: Effect.Effect<void, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Settings") {}

const EVERY_PROJECT = ""

function describe(key: Key.Info<unknown>, values: Values.Interface): Setting.Info {
  const { value, source, problem } = values.find(key)
  return {
    key: key.name,
    value: (value ?? null) as Setting.Info["value"],
    source,
    description: key.description,
    problem,
  }
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const catalogue = Catalogue.make(yield* Machine.Service)
    const listeners: Parameters<Interface["onChange"]>[0][] = []
    const select = sql<{ project: string; key: string; value: string }>`SELECT project, key, value FROM setting`
    let rows = yield* select

    const textsOf = (project: string): Field.Environment =>
      Object.fromEntries(rows.filter((row) => row.project === project).map((row) => [row.key, row.value]))
    const stored = yield* InstanceState.make((project) =>
      Effect.sync((): Values.Layer[] => [
        { source: "user", texts: textsOf(EVERY_PROJECT) },
        { source: "project", texts: project === EVERY_PROJECT ? {} : textsOf(project) },
      ]),
    )

    const reload = Effect.gen(function* () {
      rows = yield* select
      yield* stored.invalidateAll
    })

    const values: Interface["values"] = ({ project = EVERY_PROJECT, settings = {} }) =>
      Effect.map(stored.get(project), (layers) => Values.make([...layers, { source: "environment", texts: settings }]))

    const list: Interface["list"] = Effect.fn("Settings.list")(function* (scope) {
      const inForce = yield* values(scope)
      const names = new Set([...catalogue.keys.map((key) => key.name), ...inForce.names()])
      return [...names].flatMap((name) => catalogue.find(name) ?? []).map((key) => describe(key, inForce))
    })

    const change: Interface["change"] = Effect.fn("Settings.change")(function* (name, given, project = EVERY_PROJECT) {
      const key = catalogue.find(name.toLowerCase().replaceAll("-", "_"))
      if (!key)
        return yield* new Errors.Invalid({ message: `There is no setting "${name}". \`tenure config\` lists them.` })
      const value = given?.trim()
      const reading = value ? key.read(value) : undefined
      if (reading && !("value" in reading)) {
        return yield* new Errors.Invalid({
          message: `${key.name} cannot be ${JSON.stringify(value)}: ${reading.problem}`,
        })
      }
      yield* value
        ? sql`INSERT INTO setting ${sql.insert({ project, key: key.name, value })}
            ON CONFLICT (project, key) DO UPDATE SET value = excluded.value`
        : sql`DELETE FROM setting WHERE project = ${project} AND key = ${key.name}`
      yield* reload
      yield* Effect.forEach(listeners, (listener) => listener(key.name))
      return describe(key, yield* values({ project }))
    })

    const inherit: Interface["inherit"] = Effect.fnUntraced(function* (project, former) {
      const own = textsOf(project)
      const missing = rows
        .filter((row) => row.project === former && !(row.key in own))
        .map((row) => ({ ...row, project }))
      if (!Array.isArrayNonEmpty(missing)) return
      yield* sql`INSERT INTO setting ${sql.insert(missing)} ON CONFLICT DO NOTHING`
      yield* reload
    })

    return Service.of({
      inherit,
      values,
      list,
      change,
      reload,
      onChange: (listener) => void listeners.push(listener),
      known: (environment) =>
        Object.fromEntries(
          Object.entries(environment)
            .map(([name, text]) => [name.toLowerCase(), text] as const)
            .filter(([name]) => catalogue.find(name)),
        ),
    })
  }),
)
