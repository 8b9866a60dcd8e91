export * as PageSource from "./page-source"
import { Page } from "@tenure/server/page/page"
import { Effect, Layer } from "effect"

function explain(error: unknown): Error {
  const causes: unknown[] = error instanceof AggregateError ? error.errors : [error]
  return new Error(`The dashboard could not be built: ${causes.map(String).join("\n")}`)
}

/** Nothing of the page is loaded before it is first asked for. After a failure the next request tries again. */
export const layer = Layer.sync(Page.Service, () => {
  let built: Promise<Page.Files> | undefined
  const files = Effect.tryPromise({
    try: () => (built ??= import("./page-build").then(({ PageBuild }) => PageBuild.files())),
    catch: (error) => {
      built = undefined
      return explain(error)
    },
  })
  return { files }
})
