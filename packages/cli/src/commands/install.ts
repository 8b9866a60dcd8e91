import { Connect } from "@tenure/client/link/connect"
import { Home } from "@tenure/client/link/home"
import type { Adapter } from "@tenure/hosts/adapter"
import { Effect, Option } from "effect"
import { Argument, Command } from "effect/cli"
import { Installed } from "../executable/installed"
import { attempt, Failure, messageOf } from "../failure"
import { Format } from "../format"
import { KnownHosts } from "../known-hosts"
import { Output } from "../output"
import { Service } from "../service"

interface Outcome extends Adapter.Change {
  readonly host: string
  readonly error?: string
}

const options = {
  host: Argument.String("host").pipe(
    Argument.withDescription("opencode, claude, codex, gemini, copilot or pi"),
    Argument.optional,
  ),
  json: Output.json,
}

/** One host's broken config does not keep the others from being wired. */
const applyEach = (
  hosts: readonly Adapter.Interface[],
  change: (host: Adapter.Interface) => Promise<Adapter.Change>,
): Effect.Effect<Outcome[]> =>
  Effect.forEach(hosts, (host) =>
    Effect.match(
      attempt(() => change(host)),
      {
        onSuccess: (done): Outcome => ({ host: host.name, ...done }),
        onFailure: (error): Outcome => ({ host: host.name, changed: [], steps: [], error: messageOf(error) }),
      },
    ),
  )

const render = (outcomes: readonly Outcome[], done: string, unchanged: string): string[] =>
  outcomes
    .filter(({ error }) => error === undefined)
    .flatMap(({ host, changed, steps }) => [
      `${host}: ${changed.length > 0 ? done : unchanged}`,
      ...changed.map((path) => `  changed ${path}`),
      ...steps.map((step) => `  next: ${step}`),
    ])

function raise(outcomes: readonly Outcome[]): Effect.Effect<void, Failure> {
  const errors = outcomes.flatMap(({ host, error }) => (error === undefined ? [] : `${host}: ${error}`))
  return errors.length > 0 ? Effect.fail(new Failure({ message: errors.join("\n") })) : Effect.void
}

/** Two builds of one version differ, so a service that the last copy started gives way to the new one. */
async function placeProgram(home: string): Promise<void> {
  const state = await Installed.state(home)
  if (state === "current") return
  await Installed.place(home)
  const running = state === "other" ? await Connect.running(home) : undefined
  if (running?.info.background) await (await import("@tenure/sdk/daemon/succession")).Succession.vacate(home)
}

const spendNotice = Effect.map(
  Service.ask((client) => client.setting.resolve({})),
  (settings) => {
    const value = (key: string): unknown => settings.find((setting) => setting.key === key)?.value
    if (value("side_calls") === false) return "Side calls are off, so Tenure spends nothing."
    const cap = (period: string): string =>
      `${Format.usd(Number(value(`side_call_${period}_usd`)))} or ${Number(value(`side_call_${period}_calls`))} calls a ${period}`
    return `Tenure makes small model calls of its own with your agent's credentials: at most ${cap("session")}, and ${cap("day")}.\nTo turn them off: tenure config set side_calls false`
  },
)

export const install = Command.make(
  "install",
  options,
  Effect.fnUntraced(function* ({ host, json }) {
    const all = yield* KnownHosts.all
    const hosts = Option.isSome(host)
      ? [yield* KnownHosts.named(host.value)]
      : all.filter((one) => one.present(process.env))
    if (hosts.length === 0) {
      return yield* new Failure({
        message: `No coding agent was found. Name yours: tenure install ${all.map(({ name }) => name).join("|")}`,
      })
    }
    const home = Home.locate()
    yield* attempt(() => placeProgram(home))
    // This starts the service too, and so fixes the address that HTTP hooks hold.
    const notice = yield* spendNotice
    const outcomes = yield* applyEach(hosts, (one) => one.install(Installed.target(home), process.env))
    const wired = outcomes.some(({ error }) => error === undefined)
    if (wired || json)
      yield* Output.print(json, outcomes, () => [...render(outcomes, "installed", "installed already"), "", notice])
    if (wired && json) process.stderr.write(`${notice}\n`)
    return yield* raise(outcomes)
  }),
).pipe(Command.withDescription("Wire Tenure into a host, or into each one that is present."))

export const uninstall = Command.make(
  "uninstall",
  options,
  Effect.fnUntraced(function* ({ host, json }) {
    const hosts = Option.isSome(host) ? [yield* KnownHosts.named(host.value)] : yield* KnownHosts.all
    const target = Installed.target(Home.locate())
    const outcomes = yield* applyEach(hosts, (one) => one.uninstall(target, process.env))
    yield* Output.print(json, outcomes, () => [
      ...render(outcomes, "removed", "not installed"),
      "",
      `What Tenure has stored stays in ${target.home}.`,
    ])
    yield* raise(outcomes)
  }),
).pipe(Command.withDescription("Take Tenure out of a host, or out of all."))
