export * as Summary from "./summary"
import { Wait } from "@tenure/client/link/wait"
import { Reporter } from "../reporter"
import type { Shim } from "../shim"

const LIMIT_MS = 5000
const START_POLL_MS = 50
const MAX_FACTS = 12
const DOWN = "Tenure's service does not answer. `tenure doctor` says why."

const usd = (cost: number | undefined): string =>
  cost === undefined ? "unknown" : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`

/** What `/tenure` shows. */
export async function of({ line, directory, log }: Shim.Parts, session: string): Promise<string> {
  const lines = await Wait.atMost(LIMIT_MS, async (signal) => {
    while (!line.open() && !signal.aborted) await Wait.sleep(START_POLL_MS)
    const client = line.peek()
    if (!client) return undefined
    const [{ today, problems }, [own], facts] = await Promise.all([
      client.service.status({ signal }),
      client.session.list({ host: Reporter.HOST, session }, { signal }),
      client.fact.list({ directory }, { signal }),
    ])
    return [
      ...(own ? [`This session: ${usd(own.cost)}.`] : []),
      `Today: agents ${usd(today.cost)}${today.unpriced_requests > 0 ? " and some requests of unknown price" : ""}, Tenure's side calls ${usd(today.side_call_cost)}.`,
      ...problems.map((problem) => `! ${problem}`),
      "",
      facts.length === 0 ? "No facts for this project yet." : "Facts for this project:",
      ...facts.slice(0, MAX_FACTS).map(({ text }) => `- ${text}`),
      ...(facts.length > MAX_FACTS ? [`\`tenure facts\` lists all ${facts.length}.`] : []),
    ]
  }).catch(log)
  return lines ? lines.join("\n") : DOWN
}
