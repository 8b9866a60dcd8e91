import { Importer } from "@tenure/core/import/importer"
import { Eraser } from "@tenure/core/retention/eraser"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const historyHandlers = HttpApiBuilder.group(
  Api,
  "history",
  Effect.fnUntraced(function* (handlers) {
    const importer = yield* Importer.Service
    const eraser = yield* Eraser.Service
    return handlers.handleAll({
      marks: () => answer(importer.marks),
      add: ({ payload }) => answer(importer.add(payload)),
      forget: ({ payload }) => answer(eraser.forget(payload)),
    })
  }),
)
