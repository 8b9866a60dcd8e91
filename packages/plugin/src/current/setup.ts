export * as Setup from "./setup"
import type { Launch } from "@tenure/client/link/launch"
import { Safety } from "@tenure/client/link/safety"
import { Scrub } from "@tenure/rules/scrub"
import { Wait } from "@tenure/client/link/wait"
import { ModelName } from "../model-name"
import { Shim } from "../shim"
import { SideSessions } from "../side-call/side-sessions"
import type { Api } from "./api"
import { SideCalls } from "./side-calls"
import { Watch } from "./watch"

/** The clean-up can overtake the event that says why it runs. */
const SHUTDOWN_EVENT_MS = 300

/** Wires the shim into opencode 2.x, for one directory. Returns the clean-up. */
export async function run(target: Launch.Target, context: Api.Context): Promise<() => Promise<void>> {
  const { directory } = context.location
  const safety = Safety.create(target.home, "opencode", Scrub.text)
  const { safely } = safety
  const sides = SideSessions.create(SideCalls.driver(context), safety)
  const lookUp: Shim.Options["lookUp"] = async (sessionID) => {
    const { parentID, model } = await context.session.get({ sessionID })
    return { parent: parentID, model: model && ModelName.format(model) }
  }
  const host = { line: "2.x", context } as const
  const shim = SideSessions.oneShotFile()
    ? undefined
    : Shim.create({ ...safety, target, host, directory, sides, lookUp })
  const watch = shim && Watch.create(shim)

  await context.session.hook("context", (request) => {
    const side = sides.find(request.sessionID)
    return side ? SideCalls.strip(side, request) : watch && safely(watch.context)(request)
  })
  await context.session.hook("retry", (retry) => {
    // The service decides whether and when to try again.
    if (sides.find(retry.sessionID)) retry.decision = { retry: false }
  })
  if (watch) {
    await context.session.hook("prompt", safely(watch.prompt))
    await context.session.hook("compaction", safely(watch.compaction))
    await context.session.hook("generate", safely(watch.generate))
    await context.tool.hook("execute.before", safely(watch.before))
    await context.tool.hook("execute.after", safely(watch.after))
    for (const { setup } of shim.features) if (setup) await safely(setup)()
  }

  /** A clean-up without this is only a reload of the plugin. */
  const shutDown = Promise.withResolvers<"exit">()
  const handle = safely((event: Api.Event) => {
    if (event.type === "location.shutdown" && event.location?.directory === directory) shutDown.resolve("exit")
    const side = sides.find(event.data?.sessionID)
    if (side) SideCalls.follow(side, event)
    else if (event.data) watch?.event(event)
  })
  const unsubscribe = new AbortController()
  void safely(async () => {
    for await (const event of context.event.subscribe({ signal: unsubscribe.signal })) handle(event)
  })()

  return async () => {
    if (shim) await safely(shim.close)(await Wait.atMost(SHUTDOWN_EVENT_MS, () => shutDown.promise))
    unsubscribe.abort()
  }
}
