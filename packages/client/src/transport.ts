import type { Api } from "@tenure/protocol/api"

export interface Options {
  readonly url: string
  readonly token: string
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export interface CallOptions {
  readonly signal?: AbortSignal
}

export interface Route {
  readonly method: string
  readonly path: string
  /** The input's keys that go into the query. The path takes its own, and the body the rest. */
  readonly query: readonly string[]
  readonly body: boolean
  /** The answer is plain text. */
  readonly text?: boolean
}

type Groups = (typeof Api)["groups"]
type Part<Endpoint, Key extends string> =
  Endpoint extends Record<Key, infer S>
    ? [S] extends [never]
      ? unknown
      : S extends { Type: infer T }
        ? T
        : never
    : never

export type Input<G extends keyof Groups, N extends keyof Groups[G]["endpoints"]> = Part<
  Groups[G]["endpoints"][N],
  "~Params"
> &
  Part<Groups[G]["endpoints"][N], "~Query"> &
  Part<Groups[G]["endpoints"][N], "~Payload">
export type Output<G extends keyof Groups, N extends keyof Groups[G]["endpoints"]> = Part<
  Groups[G]["endpoints"][N],
  "~Success"
>
export type Streamed<
  G extends keyof Groups,
  N extends keyof Groups[G]["endpoints"],
> = Groups[G]["endpoints"][N] extends { "~Success": { events: { Type: { data: infer Data } } } } ? Data : never

/** The service answered, and said no. */
export class ServiceError extends Error {
  constructor(
    readonly status: number,
    /** The API's name for the error. Absent when the answer is not one of Tenure's. */
    readonly tag: string | undefined,
    message: string,
  ) {
    super(message)
  }
}

async function send(options: Options, route: Route, input: unknown, call?: CallOptions): Promise<Response> {
  const fields: Record<string, unknown> = { ...(input as object) }
  const take = (key: string): string => {
    const value = fields[key]
    delete fields[key]
    return String(value)
  }
  const path = route.path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(take(key)))
  const pairs = route.query.filter((key) => fields[key] !== undefined).map((key): [string, string] => [key, take(key)])
  const query = pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : ""
  const response = await (options.fetch ?? fetch)(`${options.url}${path}${query}`, {
    method: route.method,
    headers: { authorization: `Bearer ${options.token}`, ...(route.body && { "content-type": "application/json" }) },
    body: route.body ? JSON.stringify(fields) : undefined,
    redirect: "error",
    signal: call?.signal,
  })
  if (response.ok) return response
  const answer = (await response.json().catch(() => undefined)) as { _tag?: string; message?: string } | undefined
  throw new ServiceError(response.status, answer?._tag, answer?.message ?? `${path} answered ${response.status}`)
}

export async function request<T>(options: Options, route: Route, input: unknown, call?: CallOptions): Promise<T> {
  const response = await send(options, route, input, call)
  if (response.status === 204) return undefined as T
  return (await (route.text ? response.text() : response.json())) as T
}

/** The service writes each message's JSON on one `data:` line. */
export async function* stream<T>(
  options: Options,
  route: Route,
  input: unknown,
  call?: CallOptions,
): AsyncGenerator<T> {
  const response = await send(options, route, input, call)
  let rest = ""
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n")
    rest = lines.pop() ?? ""
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as T
  }
}
