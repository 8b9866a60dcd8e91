export * as World from "./world"
import { existsSync, readFileSync } from "node:fs"
import { ShimLog } from "@tenure/client/link/shim-log"
import { Spool } from "@tenure/client/link/spool"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { Rehearsal } from "../../src/rehearsal"

/** For any host: `await using world = World.create()`, then put the host on `world.sandbox` and `world.model`. */
export function create() {
  const rehearsal = Rehearsal.create()
  const { sandbox, model, client } = rehearsal
  // A loaded machine would miss the usual deadline now and then. A test of the deadline deletes this.
  sandbox.env.TENURE_PLAN_DEADLINE_MS = "30000"
  const handovers = async (session: string) => (await client()).handover.list({ session })
  return {
    ...rehearsal,
    handovers,
    /** The requests of the agent itself: no title, no side call. */
    steps: () => model.requests.filter((request) => request.tools.length > 0),
    session: async (session: string) => (await (await client()).session.list({ session }))[0],
    /** Waits for a session's `count`th hand-over, and returns it. */
    handedOver: (session: string, count = 1) =>
      Poll.until(`hand-over ${count} of ${session}`, async () => (await handovers(session))[count - 1]),
    set: async (key: string, value: string) => (await client()).setting.change({ key, value }),
    /** What went wrong unseen: errors inside a shim, and events that the service rejected. */
    faults: () =>
      [ShimLog.path(sandbox.tenureHome), Spool.rejectedPath(sandbox.tenureHome)]
        .map((path) => (existsSync(path) ? readFileSync(path, "utf8") : ""))
        .join(""),
  }
}

export interface OpencodeOptions {
  /** On top of opencode's base config. */
  readonly config?: object
  readonly env?: NodeJS.ProcessEnv
}

/** A world with real opencode, and Tenure installed in it. */
export async function withOpencode(line: Stage.Line, { config, env }: OpencodeOptions = {}) {
  const world = create()
  try {
    Object.assign(world.sandbox.env, env)
    const opencode = await Stage.create(world.sandbox, world.model.url, line, config)
    await world.json("install", "opencode")
    return {
      ...world,
      opencode,
      /** One `opencode run` and its hand-over, without waiting out the quiet window on 2.x. */
      async finish(prompt: string, options?: Stage.RunOptions) {
        const earlier = options?.session ? (await world.handovers(options.session)).length : 0
        const run = await opencode.run(prompt, { standalone: true, ...options })
        await world.handedOver(run.session, earlier + 1)
        return run
      },
    }
  } catch (error) {
    await world[Symbol.asyncDispose]()
    throw error
  }
}
