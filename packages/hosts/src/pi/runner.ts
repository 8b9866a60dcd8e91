export * as PiRunner from "./runner"
import { Launch } from "@tenure/client/link/launch"
import type { Line } from "@tenure/client/link/line"
import { Worker } from "@tenure/client/link/worker"
import type { Work } from "@tenure/schema/work"
import type { PiApi } from "./api"
import { PiPaths } from "./paths"
import { PiSideCall } from "./side-call"

/** Does the work that the service has for one running Pi. */
export interface Interface {
  /** Side calls are made in this process. Where they are not, `summon` has to be called now and then. */
  readonly makesSideCalls: boolean
  /** Starts `tenure work`, with Pi's environment, if side calls wait or soon may. */
  readonly summon: (signal: AbortSignal) => Promise<void>
  readonly stop: () => Promise<void>
}

/** A summoned process gets this long to start and claim, before another is. */
const SUMMON_PAUSE_MS = 3000

export function start(
  target: Launch.Target,
  line: Line.Interface,
  { cwd: directory, modelRegistry }: PiApi.Context,
  delivery: (item: Work.DeliveryItem) => Promise<Work.Outcome>,
): Interface {
  const runner = { host: PiPaths.NAME, directory }
  const usual = modelRegistry.streamSimple && PiSideCall.defaultModel(process.env)
  const worker = Worker.start(line, runner, {
    delivery,
    ...(usual && {
      side_call: (call, exiting) => PiSideCall.inProcess(modelRegistry, call.model ?? usual, call, exiting),
    }),
  })
  let summonedAt = 0
  return {
    makesSideCalls: Boolean(usual),
    stop: worker.stop,
    async summon(signal) {
      const claimed = await line
        .peek()
        ?.work.claim({ ...runner, kinds: ["side_call"], only: "nothing", wait_ms: 0 }, { signal })
      if (!claimed?.expected || Date.now() - summonedAt < SUMMON_PAUSE_MS) return
      summonedAt = Date.now()
      Launch.detach(target, ["work", `--host=${runner.host}`, `--directory=${directory}`], process.env)
    },
  }
}
