// Derives both clients from the API. With `--check` it writes nothing, and fails when they are stale.
import { Api } from "@tenure/protocol/api"
import { OpenApi } from "effect/http-api"
import { format } from "oxfmt"
import style from "../../../.oxfmtrc.json"
import type { Route } from "../src/transport"

interface Operation {
  readonly group: string
  readonly name: string
  readonly description: string
  readonly route: Route
  readonly takesInput: boolean
  readonly needsInput: boolean
  readonly streams: boolean
}

const HEADER = "// Generated from the API by `bun run generate`. Do not edit."

const operations = Object.entries(OpenApi.fromApi(Api).paths).flatMap(([path, methods]) =>
  Object.entries(methods as Record<string, OpenApi.OpenAPISpecOperation>).map(([method, spec]): Operation => {
    const [group = "", name = ""] = spec.operationId.split(".")
    const parameters = spec.parameters.filter((parameter) => parameter.in !== "header")
    const query = parameters.filter((parameter) => parameter.in === "query").map((parameter) => parameter.name)
    const body = spec.requestBody !== undefined
    const text = "text/plain" in (spec.responses[200]?.content ?? {}) || undefined
    return {
      group,
      name,
      description: spec.description ?? "",
      route: { method: method.toUpperCase(), path: path.replace(/\{(\w+)\}/g, ":$1"), query, body, text },
      takesInput: body || parameters.length > 0,
      needsInput: body || parameters.some((parameter) => parameter.required),
      streams: "text/event-stream" in (spec.responses[200]?.content ?? {}),
    }
  }),
)

function method({ group, name, description, route, takesInput, needsInput, streams }: Operation): string {
  const key = `"${group}", "${name}"`
  const input = takesInput ? `input${needsInput ? "" : "?"}: Input<${key}>, ` : ""
  const result = streams ? `AsyncGenerator<Streamed<${key}>>` : `Promise<Output<${key}>>`
  const call = `${streams ? "stream" : "request"}(options, ${JSON.stringify(route)}, ${takesInput ? "input" : "{}"}, call)`
  return `/** ${description} */\n${name}: (${input}call?: CallOptions): ${result} => ${call},`
}

const groups = [...Map.groupBy(operations, (operation) => operation.group)]

const plain = `${HEADER}
import { type CallOptions, type Input, type Options, type Output, request, stream, type Streamed } from "../transport"

export type Client = ReturnType<typeof createClient>

export const createClient = (options: Options) => ({
${groups.map(([group, members]) => `${group}: {\n${members.map(method).join("\n")}\n},`).join("\n")}
})
`

const effect = `${HEADER}
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpClient, HttpClientRequest } from "effect/http"
import { HttpApiClient } from "effect/http-api"

/** Decodes every answer and has typed errors. It needs an \`HttpClient\`. */
export const makeClient = Effect.fnUntraced(function* (options: { readonly url: string; readonly token: string }) {
  const api = yield* HttpApiClient.make(Api, {
    baseUrl: options.url,
    transformClient: HttpClient.mapRequest(HttpClientRequest.bearerToken(options.token)),
  })
  return {
${groups.map(([group, members]) => `${group}: {\n${members.map(({ name, description }) => `/** ${description} */\n${name}: api.${group}.${name},`).join("\n")}\n},`).join("\n")}
  }
})
`

for (const [path, source] of Object.entries({
  "src/generated/client.ts": plain,
  "src/generated-effect/client.ts": effect,
})) {
  const { code } = await format(path, source, style)
  if (!process.argv.includes("--check")) await Bun.write(path, code)
  else if (code !== (await Bun.file(path).text())) throw new Error(`${path} is stale: run \`bun run generate\``)
}
