export * as SideSessions from "./side-sessions"
import { writeFileSync } from "node:fs"
import type { Safety } from "@tenure/client/link/safety"
import { Wait } from "@tenure/client/link/wait"
import type { Work } from "@tenure/schema/work"
import { ModelName } from "../model-name"
import { SideSession } from "./side-session"

export const TITLE = "Tenure side call"

/** How one line of opencode runs a throw-away session. */
export interface Driver {
  /** Makes it a child of the session that it is about, which keeps it out of the user's list while it lasts. */
  readonly create: (parent: string, model: ModelName.Ref | undefined) => Promise<string>
  /** Resolves when the session's turn is over. */
  readonly prompt: (id: string, text: string, model: ModelName.Ref | undefined) => Promise<unknown>
  readonly interrupt: (id: string) => Promise<unknown>
  readonly remove: (id: string) => Promise<unknown>
}

export interface Interface {
  readonly find: (id: string | undefined) => SideSession.Interface | undefined
  readonly call: (item: Work.SideCallItem, exiting: AbortSignal) => Promise<Work.Outcome>
}

const TIDY_LIMIT_MS = 3000

/** Set when this opencode was started only to make one side call, whose session and outcome go to that file. */
export const oneShotFile = (): string | undefined => process.env.TENURE_SIDE_CALL_FILE

const messageOf = (error: unknown): string => (error instanceof Error && error.message) || JSON.stringify(error)

export function create(driver: Driver, { log, safely }: Safety.Interface): Interface {
  const running = new Map<string, SideSession.Interface>()
  const file = oneShotFile()

  function adopt(id: string, path: string): void {
    const side = SideSession.create()
    running.set(id, side)
    const note = safely((outcome?: Work.Outcome) => writeFileSync(path, JSON.stringify({ session: id, outcome })))
    note()
    void side.outcome.then(
      safely(async (outcome) => {
        note(outcome)
        if (outcome.error !== undefined) await driver.interrupt(id)
      }),
    )
  }

  async function tidy(id: string, turn: Promise<unknown>, outcome: Work.Outcome): Promise<void> {
    if (outcome.error !== undefined) await driver.interrupt(id)
    await Wait.atMost(TIDY_LIMIT_MS, () => turn)
    await driver.remove(id)
    running.delete(id)
  }

  async function run(item: Work.SideCallItem, exiting: AbortSignal): Promise<Work.Outcome> {
    const model = item.model === undefined ? undefined : ModelName.parse(item.model)
    const id = await driver.create(item.session, model)
    const side = SideSession.create()
    running.set(id, side)
    const leave = (): void => side.failed("opencode exited before the answer came", true)
    exiting.addEventListener("abort", leave)
    const turn = driver.prompt(id, item.prompt, model).catch((error: unknown) => side.failed(messageOf(error)))
    const late = { error: `no answer came within ${item.limit_ms / 1000} s`, uncertain: true }
    const outcome = (await Wait.atMost(item.limit_ms, () => side.outcome)) ?? late
    exiting.removeEventListener("abort", leave)
    const tidied = Wait.atMost(TIDY_LIMIT_MS, () => tidy(id, turn, outcome)).catch(log)
    if (!exiting.aborted) await tidied
    return outcome
  }

  return {
    find(id) {
      if (id === undefined) return undefined
      if (file && !running.has(id)) adopt(id, file)
      return running.get(id)
    },
    // What fails before the prompt has cost nothing.
    call: (item, exiting) => run(item, exiting).catch((error: unknown) => ({ error: messageOf(error) })),
  }
}
