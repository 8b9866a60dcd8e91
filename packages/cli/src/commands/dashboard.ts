import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { attempt, type Failure } from "../failure"
import { Output } from "../output"
import { Service } from "../service"

interface Link {
  readonly url: string
  readonly expires_at: number
}

const link: Effect.Effect<Link, Failure> = Effect.gen(function* () {
  const { info, client } = yield* Service.connect
  const { ticket, expires_at } = yield* attempt(() => client.dashboard.ticket())
  return { url: `${info.url}/#ticket=${ticket}`, expires_at }
})

/** The browser gets a link of its own, so that the printed one still works. */
const launch: Effect.Effect<boolean> = Effect.isSuccess(
  Effect.flatMap(link, ({ url }) => attempt(async () => (await import("open")).default(url))),
)

export const dashboard = Command.make(
  "dashboard",
  {
    open: Flag.Boolean("open").pipe(
      Flag.withDefault(true),
      Flag.withDescription("Open the browser; --no-open only prints the address"),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ open, json }) {
    const printed = yield* link
    const opened = open && (yield* launch)
    const minutes = Math.round((printed.expires_at - Date.now()) / 60_000)
    yield* Output.print(json, { ...printed, opened }, ({ url }) => [
      opened ? "Opening the dashboard. If no browser appears, go to:" : "The dashboard is at:",
      url,
      `The link signs one browser in, within ${minutes} minutes.`,
    ])
  }),
).pipe(Command.withDescription("Open the dashboard in a browser."))
