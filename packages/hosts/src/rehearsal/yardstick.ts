export * as Yardstick from "./yardstick"

// What the benchmarks hold Tenure's delay against: a minimal Node process per hook.

export interface Interface extends AsyncDisposable {
  /** Starts Node, which reads one JSON line and posts it with `node:http`. Resolves when it has exited. */
  readonly hook: (payload: unknown) => Promise<void>
}

export interface Summary {
  readonly p50: number
  readonly p99: number
}

const SCRIPT = `
const line = require("node:fs").readFileSync(0, "utf8")
JSON.parse(line)
require("node:http").request(process.argv[1], { method: "POST", agent: false }, (reply) => reply.pipe(process.stdout)).end(line)
`

/** Its server does nothing with a hook, so the yardstick is as fast as such a process can be. */
export function start(): Interface {
  const node = Bun.which("node")
  if (!node) throw new Error("The yardstick needs Node on the PATH.")
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => request.text().then(() => Response.json({})),
  })
  return {
    async hook(payload) {
      const stdin = new Blob([`${JSON.stringify(payload)}\n`])
      const env = { SYSTEMROOT: process.env.SYSTEMROOT }
      const exit = await Bun.spawn([node, "-e", SCRIPT, server.url.href], { stdin, stdout: "ignore", env }).exited
      if (exit !== 0) throw new Error(`The yardstick's Node process exited with ${exit}.`)
    },
    [Symbol.asyncDispose]: () => server.stop(true),
  }
}

/** In milliseconds. */
export async function time(action: () => unknown): Promise<number> {
  const began = performance.now()
  await action()
  return performance.now() - began
}

export function summarise(samplesMs: readonly number[]): Summary {
  const sorted = samplesMs.toSorted((left, right) => left - right)
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN
  return { p50: at(0.5), p99: at(0.99) }
}

/** Prints each case beside the yardstick's samples from the same run. */
export function print(yardstickMs: readonly number[], cases: Readonly<Record<string, readonly number[]>>): void {
  const base = summarise(yardstickMs)
  const rows = Object.entries({ "a minimal Node process": yardstickMs, ...cases }).map(([name, samples]) => {
    const { p50, p99 } = summarise(samples)
    const row = {
      samples: samples.length,
      "p50 ms": p50.toFixed(3),
      "p99 ms": p99.toFixed(3),
      "p50, times less": (base.p50 / p50).toFixed(1),
      "p99, times less": (base.p99 / p99).toFixed(1),
    }
    return [name, row] as const
  })
  console.table(Object.fromEntries(rows))
}
