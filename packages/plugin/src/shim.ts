export * as Shim from "./shim"
import { Launch } from "@tenure/client/link/launch"
import { Line } from "@tenure/client/link/line"
import { Outbox } from "@tenure/client/link/outbox"
import { Plans } from "@tenure/client/link/plans"
import type { Safety } from "@tenure/client/link/safety"
import { Wait } from "@tenure/client/link/wait"
import { Worker } from "@tenure/client/link/worker"
import { Scrub } from "@tenure/rules/scrub"
import type { EndReason } from "@tenure/schema/handover-event"
import type { Plan } from "@tenure/schema/plan"
import type { Api } from "./current/api"
import type { Feature } from "./feature"
import { Features } from "./features"
import type { ModelRequest } from "./model-request"
import { Reporter } from "./reporter"
import { Sessions } from "./sessions"
import type { SideSessions } from "./side-call/side-sessions"
import type { ApiV1 } from "./v1/api"

export type Host =
  | { readonly line: "2.x"; readonly context: Api.Context }
  | { readonly line: "1.x"; readonly client: ApiV1.Client }

export interface Options extends Safety.Interface {
  readonly target: Launch.Target
  readonly host: Host
  readonly directory: string
  readonly sides: SideSessions.Interface
  /** Asks opencode for a session's parent and model. */
  readonly lookUp: (id: string) => Promise<Pick<Sessions.Info, "parent" | "model">>
}

/** What a feature can use. */
export interface Parts extends Options, Reporter.Interface {
  readonly line: Line.Interface
  readonly plans: Plans.Interface
  /** A session that this instance reports. A side call's is none. */
  readonly find: (id: string | undefined) => Sessions.Info | undefined
}

/** What the two lines of opencode share, for one directory. */
export interface Interface extends Parts {
  readonly features: readonly Feature.Info[]
  /** For a hook's session: hooks fire only in the instance that owns it. A side call's session is never claimed. */
  readonly claim: (id: string) => Sessions.Info | undefined
  readonly prompted: (session: Sessions.Info, text: string) => void
  /** Gets the plan, lets each feature apply it, and reports the start of the step. */
  readonly prepare: (request: ModelRequest.Info) => Promise<Plan.Info>
  /** Applies the last plan again, to a request that shares its start with the agent's and so their cache. */
  readonly repeat: (request: ModelRequest.Info) => Plan.Info
  /** With no reason, as for a reload of the plugin, sessions stay open. */
  readonly close: (reason: EndReason | undefined) => Promise<void>
}

const LOOK_UP_LIMIT_MS = 1000
/** opencode gives a plugin three seconds to clean up. This is for each of three steps. */
const CLOSE_STEP_LIMIT_MS = 800

export function create(options: Options): Interface {
  const { target, directory, sides, safely, log } = options
  const line = Line.create(target)
  const outbox = Outbox.create({ line, scrub: Scrub.event, onError: log })
  const reporter = Reporter.create(outbox)
  const plans = Plans.create(line, outbox, log)
  const parts: Parts = { ...options, ...reporter, line, plans, find: (id) => Sessions.find(id, directory) }
  const features = Features.all.flatMap((feature) => safely(feature)(parts) ?? [])

  safely(line.open)()
  const handlers = Object.assign({ side_call: sides.call }, ...features.map(({ work }) => work)) as Worker.Handlers
  const worker = Worker.start(line, { host: Reporter.HOST, directory }, handlers)

  async function introduce(session: Sessions.Info): Promise<void> {
    const found = await Wait.atMost(LOOK_UP_LIMIT_MS, () => options.lookUp(session.id)).catch(log)
    session.parent ??= found?.parent
    session.model ??= found?.model
  }

  function apply(request: ModelRequest.Info, plan: Plan.Info): Plan.Info {
    for (const { edit } of features) if (edit) safely(edit)(request, plan)
    return plan
  }

  /** Side calls that the hand-over brings need opencode's environment, and opencode is about to go. */
  async function leaveRunner(signal: AbortSignal): Promise<void> {
    if (!(await worker.expected(signal))) return
    const env = { ...process.env, TENURE_OPENCODE: process.execPath }
    Launch.detach(target, ["work", "--host", Reporter.HOST, "--directory", directory], env)
  }

  return {
    ...parts,
    features,
    claim: (id) => (sides.find(id) ? undefined : Sessions.claim(id, directory, introduce)),
    prompted(session, text) {
      const at = Date.now()
      // A sub-agent's prompt is not the user's, so the event has to name the parent.
      void session.known.then(() => reporter.report(session, { type: "prompt", text, at }))
    },
    async prepare(request) {
      const { session } = request
      await session.known
      const asked = features.map(({ ask }) => ask && safely(ask)(request))
      const plan = await plans.next(Object.assign(reporter.origin(session), ...asked) as Plan.Request, async () => {
        for (const { shape } of features) if (shape) await safely(shape)(request)
      })
      apply(request, plan)
      reporter.report(session, { type: "step.start" })
      return plan
    },
    repeat(request) {
      for (const { reshape } of features) if (reshape) safely(reshape)(request)
      return apply(request, plans.last(reporter.origin(request.session)))
    },
    async close(reason) {
      // First, or the work that a hand-over brings could be leased to a process that is leaving.
      await Wait.atMost(CLOSE_STEP_LIMIT_MS, worker.stop)
      if (reason) for (const session of Sessions.within(directory)) reporter.sessionEnded(session, reason)
      const stored = await outbox.close(CLOSE_STEP_LIMIT_MS)
      if (stored && reason) await Wait.atMost(CLOSE_STEP_LIMIT_MS, leaveRunner)
    },
  }
}
