// Made-up sessions, sent through the API as a host would send them.
import { randomUUID } from "node:crypto"
import type { Client } from "@tenure/client"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { Event } from "@tenure/schema/event"

export const SHOP = "example.com/acme/storefront"
export const MODEL = "anthropic/claude-sonnet-4-5"
const DAY_MS = 86_400_000

export function originOf(session: string, more: Partial<Event.Origin> = {}): Event.Origin {
  return { host: "opencode", session, directory: SHOP, model: MODEL, ...more }
}

export const event = (origin: Event.Origin, type: Event.Info["type"], fields: object = {}) =>
  ({ ...origin, id: randomUUID(), type, ...fields }) as Event.Info

/** A request of `context` tokens, of which all but `fresh` come from the cache. */
export const request = (origin: Event.Origin, context: number, fresh: number, fields: object = {}) =>
  event(origin, "step.end", {
    tokens: { input: 0, cache_read: context - fresh, cache_write: fresh, output: 400 },
    ...fields,
  })

export function call(origin: Event.Origin, command: string, output: string, exit = 0, fields: object = {}) {
  const id = randomUUID()
  return [
    event(origin, "tool.start", { call: id, tool: "bash", input: { command }, ...fields }),
    event(origin, "tool.end", { call: id, output, exit, ...fields }),
  ]
}

/** Requests 20 s apart that end at `until`. The cache is lost, and the context compacted, now and then. */
export function requests(origin: Event.Origin, count: number, until: number, missEvery = 45): Event.Info[] {
  let context = 18_000
  const misses = (step: number) => Math.floor(step / missEvery)
  return Array.from({ length: count }, (_, step) => {
    const fresh = 300 + ((step * 7919) % 1900)
    context = context > 170_000 ? 30_000 : context + fresh
    const at = until - (count - step) * 20_000 - Math.floor((misses(count) - misses(step)) * 600_000)
    return request(origin, context, step % missEvery === 0 ? context : fresh, { at })
  })
}

export const OFFERS = Object.entries({
  bash: 4200,
  read: 1800,
  edit: 2100,
  webfetch: 1300,
  browser: 19_400,
  tracker: 11_200,
}).map(([name, chars]) => ({ name, chars }))

const log = (seed: number) =>
  Array.from({ length: 900 }, (_, line) => `compiling module ${seed}.${line} of the ${line * seed} in all`).join("\n")

/** Asks for cuts before each request, as the opencode shim does, with a long output each time. */
export async function work(client: Client, origin: Event.Origin, steps: number, context = 20_000): Promise<void> {
  let answer: Awaited<ReturnType<Client["context"]["next"]>> | undefined
  let hidden: readonly string[] | undefined
  for (let step = 0; step < steps; step++) {
    const [command, text] = [`make part${step}`, step % 6 === 1 ? log(step) : `built part ${step}`]
    const output = { ref: `r${step}`, step, gap_chars: 200, chars: text.length, tool: "bash", input: { command }, text }
    answer = await client.context.next({
      ...origin,
      token: answer?.token,
      outputs: step === 0 ? [] : [output],
      step,
      tail_chars: 100,
      way_back: true,
      offers: step === 0 ? OFFERS : undefined,
      hidden,
    })
    hidden ??= answer.hidden
    const events = [request(origin, context + step * 900, 900), ...call(origin, command, text)]
    await client.event.send({ events })
  }
}

/** Three sessions that leave `browser`, `tracker` and `webfetch` unused, so that they are hidden. */
export async function teachTools(client: Client, directory = SHOP): Promise<void> {
  for (let count = 0; count < 3; count++) {
    const origin = originOf(`ses_${randomUUID().slice(0, 8)}`, { directory })
    await work(client, origin, 2)
    await client.handover.now(origin)
  }
  await Poll.until("hidden tools", async () =>
    (await client.context.tools({ project: directory })).some(({ state }) => state === "hidden"),
  )
}

/** A session that gets past a failure, and so leaves a fact with evidence. */
export async function teachFact(client: Client, origin: Event.Origin, error = ""): Promise<void> {
  const events = [
    ...call(origin, "pytest tests/test_cart.py", `bash: line 1: pytest: command not found${error}`, 127),
    ...call(origin, "bin/test tests/test_cart.py", "4 passed"),
    request(origin, 9000, 9000),
  ]
  await client.event.send({ events })
  await client.handover.now(origin)
  await Poll.until("a fact", async () => (await client.fact.list({ project: origin.directory })).length > 0)
}

/** Repeats one call until the guard speaks up, and answers its judge. */
export async function loop(client: Client, origin: Event.Origin, command = "ls plugins"): Promise<void> {
  await Poll.until("a flag", async () => {
    await client.event.send({ events: [event(origin, "step.start"), ...call(origin, command, "a.js")] })
    return (await client.guard.list(origin)).length > 0
  })
  await answerSideCall(client, origin, '{"stuck":true,"confidence":0.95}')
  await Poll.until("a verdict", async () => (await client.guard.list(origin))[0]!.verdict)
}

export async function answerSideCall(client: Client, origin: Event.Origin, text: string): Promise<void> {
  const { work } = await client.work.claim({ ...origin, kinds: ["side_call"], wait_ms: 60_000 })
  const tokens = { input: 2000, cache_read: 0, cache_write: 0, output: 40 }
  await client.work.finish({ kind: "side_call", id: work[0]!.id, text, tokens })
}

const KINDS = [
  { host: "claude", model: "claude-sonnet-4-5", directory: SHOP },
  { host: "opencode", model: MODEL, directory: "example.com/acme/billing" },
  { host: "codex", model: "gpt-5", directory: SHOP },
  { host: "claude", model: "claude-opus-4-5", directory: "example.com/acme/search" },
  { host: "gemini", model: "gemini-2.5-pro", directory: "example.com/acme/docs" },
]

/** Imports sessions spread unevenly over the days before today. */
export async function history(client: Client, sessions: number, days: number, steps: (index: number) => number) {
  for (let first = 0; first < sessions; first += 1000) {
    const parts = Array.from({ length: Math.min(1000, sessions - first) }, (_, offset) => {
      const index = first + offset
      const origin = originOf(randomUUID(), KINDS[index % KINDS.length])
      const ago = ((index + 1 + 3 * Math.abs(Math.sin(index / 3))) / (sessions + 4)) * days * DAY_MS
      return { mark: { source: origin.session }, events: requests(origin, steps(index), Math.floor(Date.now() - ago)) }
    })
    await client.history.add({ detail: "usage", parts })
  }
}
