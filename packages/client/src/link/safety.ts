export * as Safety from "./safety"
import { ShimLog } from "./shim-log"

/** An error thrown from a hook fails the agent's turn, or loses a tool's output. */
export interface Interface {
  readonly log: (error: unknown) => void
  /** The same function, except that it logs its errors and then gives nothing. */
  readonly safely: <Args extends unknown[], T>(run: (...args: Args) => T) => (...args: Args) => T | undefined
}

const MAX_LOGGED_CHARS = 2000

export function create(home: string, host: string, scrub: (text: string, maxChars: number) => string): Interface {
  const log = (error: unknown): undefined => {
    const text = error instanceof Error ? (error.stack ?? error.message) : JSON.stringify(error)
    ShimLog.write(home, `${host}: ${scrub(String(text), MAX_LOGGED_CHARS)}`)
  }
  const safely: Interface["safely"] =
    (run) =>
    (...args) => {
      try {
        const result = run(...args)
        return result instanceof Promise ? (result.catch(log) as typeof result) : result
      } catch (error) {
        return log(error)
      }
    }
  return { log, safely }
}
