import { Projects } from "@tenure/core/project/projects"
import { Settings } from "@tenure/core/setting/settings"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const settingHandlers = HttpApiBuilder.group(
  Api,
  "setting",
  Effect.fnUntraced(function* (handlers) {
    const settings = yield* Settings.Service
    const projects = yield* Projects.Service
    const projectOf = (directory: string | undefined): Effect.Effect<string | undefined> =>
      directory === undefined ? Effect.undefined : Effect.map(projects.of(directory), ({ id }) => id)
    return handlers.handleAll({
      resolve: ({ payload }) =>
        Effect.flatMap(projectOf(payload.directory), (project) =>
          settings.list({ project, settings: settings.known(payload.settings ?? {}) }),
        ),
      change: Effect.fnUntraced(function* ({ payload: { key, value, directory } }) {
        const project = directory === undefined ? undefined : yield* projects.of(directory)
        // Left under an earlier ID, a removed setting would be inherited again.
        if (!value?.trim())
          for (const { id } of project?.formers ?? []) yield* answer(settings.change(key, undefined, id))
        return yield* answer(settings.change(key, value, project?.id))
      }),
    })
  }),
)
