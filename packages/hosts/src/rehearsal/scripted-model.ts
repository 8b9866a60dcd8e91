export * as ScriptedModel from "./scripted-model"
import { randomUUID } from "node:crypto"
import type { Wire } from "./wire/wire"
import { Wires } from "./wire/wires"

export interface Reply {
  readonly text?: string
  readonly calls?: readonly { readonly name: string; readonly args: unknown }[]
  readonly usage?: Partial<Wire.Usage>
  /** Answers with this HTTP status, and `text` as the provider's message. */
  readonly status?: number
}

export interface Request extends Wire.Asked {
  readonly wire: string
  readonly at: number
  /** The body as it was sent, and parsed. */
  readonly raw: string
  readonly body: unknown
  /** What the answer reported. Absent until there is one, and for a refusal. */
  usage?: Wire.Usage
}

/** A function can look at the request, act while the agent waits, or hold the answer back. */
export type Step = Reply | ((request: Request) => Reply | Promise<Reply>)

export interface Interface extends AsyncDisposable {
  /** With no path: add the `/v1` that a host expects. */
  readonly url: string
  /** Every request so far, oldest first. */
  readonly requests: readonly Request[]
  /** Queues the agent's steps. Each request that offers tools takes one; past the last, the answer is "done". */
  readonly script: (...steps: readonly Step[]) => void
  /** Asked first, of every request. With no reply from it, one without tools (a title, a side call) gets `SIDE_TEXT`. */
  intercept?: (request: Request) => Reply | undefined | Promise<Reply | undefined>
}

export const USAGE: Wire.Usage = { input: 400, cache_read: 600, cache_write: 0, output: 50 }
export const SIDE_TEXT = "side reply"
/** A model with this in its name answers 429, as free ones do. */
export const RATE_LIMITED = "free"

/** A model server on loopback that says what it is told to. */
export function start(): Interface {
  const requests: Request[] = []
  const steps: Step[] = []

  async function choose(request: Request): Promise<Reply> {
    const intercepted = await model.intercept?.(request)
    if (intercepted) return intercepted
    if (request.model.includes(RATE_LIMITED)) return { status: 429, text: "Rate limit exceeded" }
    if (request.tools.length === 0) return { text: SIDE_TEXT }
    const step = steps.shift() ?? { text: "done" }
    return typeof step === "function" ? step(request) : step
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(incoming) {
      const url = new URL(incoming.url)
      const wire = incoming.method === "POST" && Wires.all.find((candidate) => candidate.matches(url))
      if (!wire) return Response.json({ error: { message: `Nothing is scripted at ${url.pathname}` } }, { status: 404 })
      const raw = await incoming.text()
      const body: unknown = JSON.parse(raw)
      const request: Request = { ...wire.read(body, url), wire: wire.name, at: Date.now(), raw, body }
      requests.push(request)
      const reply = await choose(request)
      if (reply.status) return wire.refuse(reply.status, reply.text ?? "Refused")
      request.usage = { ...USAGE, ...reply.usage }
      const id = randomUUID().slice(0, 8)
      const calls = (reply.calls ?? []).map((call, index) => ({ ...call, id: `call_${id}_${index}` }))
      return wire.answer({ id: `answer_${id}`, text: reply.text, calls, usage: request.usage }, request)
    },
  })

  const model: Interface = {
    url: server.url.origin,
    requests,
    script: (...more) => void steps.push(...more),
    [Symbol.asyncDispose]: async () => void server.stop(true),
  }
  return model
}

/** The sum of what the answers to these requests reported. */
export function total(requests: readonly Request[]): Wire.Usage {
  const sum = (key: keyof Wire.Usage): number => requests.reduce((count, { usage }) => count + (usage?.[key] ?? 0), 0)
  return { input: sum("input"), cache_read: sum("cache_read"), cache_write: sum("cache_write"), output: sum("output") }
}
