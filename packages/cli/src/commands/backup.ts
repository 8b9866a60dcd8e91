import { resolve } from "node:path"
import { Home } from "@tenure/client/link/home"
import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { attempt, Failure } from "../failure"
import { Output } from "../output"

const load = Effect.gen(function* () {
  if (process.env.TE_DATABASE_URL)
    return yield* new Failure({ message: "TE_DATABASE_URL names a PostgreSQL store: use pg_dump and pg_restore." })
  return (yield* Effect.promise(() => import("@tenure/sdk/backup"))).Backup
})

export const backup = Command.make(
  "backup",
  {
    file: Argument.String("file").pipe(
      Argument.withDefault(`tenure-${new Date().toISOString().replace(/:|\.\d+/g, "")}.db`),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ json, ...given }) {
    const file = resolve(given.file)
    const { create } = yield* load
    yield* attempt(() => create(Home.locate(), file))
    yield* Output.print(json, { file }, () => [
      `Backed up to ${file}. It holds your sessions' prompts, so keep it private.`,
    ])
  }),
).pipe(Command.withDescription("Copy everything Tenure has stored into one file."))

export const restore = Command.make(
  "restore",
  { file: Argument.String("file"), json: Output.json },
  Effect.fnUntraced(function* ({ json, ...given }) {
    const file = resolve(given.file)
    const loaded = yield* load
    const replaced = yield* attempt(() => loaded.restore(Home.locate(), file))
    yield* Output.print(json, { file, replaced }, () => [
      `Restored ${file}.`,
      ...(replaced ? [`The store it replaced is kept as ${replaced}.`] : []),
    ])
  }),
).pipe(Command.withDescription("Put a backup in the store's place."))
