import { Environment } from "@tenure/client/link/environment"
import { Home } from "@tenure/client/link/home"
import { Spool } from "@tenure/client/link/spool"
import type { Adapter } from "@tenure/hosts/adapter"
import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { Installed } from "../executable/installed"
import { attempt, type Failure } from "../failure"
import { Format } from "../format"
import { KnownHosts } from "../known-hosts"
import { Output } from "../output"
import { Service } from "../service"
import { settingsHere } from "./config"

interface Check {
  readonly name: string
  readonly ok: boolean
  readonly detail: string
}

const INSTALLED = "installed"

const verdict = (name: string, problems: readonly string[], whenFine: string): Check[] =>
  problems.length === 0
    ? [{ name, ok: true, detail: whenFine }]
    : problems.map((detail) => ({ name, ok: false, detail }))

const orFailed = (name: string, checks: Effect.Effect<Check[], Failure>): Effect.Effect<Check[]> =>
  Effect.catch(checks, ({ message }) => Effect.succeed(verdict(name, [message], "")))

const checkService = Effect.gen(function* () {
  const { url, version } = (yield* Service.connect).info
  yield* Service.ask((client) => client.event.drainSpool())
  const { problems } = yield* Service.ask((client) => client.service.status())
  const unsound = (yield* settingsHere).flatMap(({ problem }) => problem ?? [])
  if (Environment.isDisabled(process.env))
    unsound.push("TE_DISABLE is set, so a host started from here is not watched.")
  return [...verdict("service", problems, `${version} at ${url}`), ...verdict("settings", unsound, "all readable")]
})

function checkSpool(home: string): Check[] {
  const { waiting_files, rejected, dropped } = Spool.report(home)
  const problems = [
    rejected > 0 &&
      `${Format.plural(rejected, "event")} rejected and set aside, with the reasons, in ${Spool.rejectedPath(home)}.`,
    dropped > 0 && `${Format.plural(dropped, "event")} dropped because the spool was full, so some totals are too low.`,
  ].flatMap((problem) => (problem ? `${problem} \`tenure doctor --clear\` dismisses this.` : []))
  return verdict(
    "spool",
    problems,
    waiting_files === 0 ? "empty" : `${Format.plural(waiting_files, "file")} waiting for the service`,
  )
}

const checkHost = (host: Adapter.Interface): Effect.Effect<Check[], Failure> =>
  Effect.map(
    attempt(() => host.doctor(Installed.target(Home.locate()), process.env)),
    ({ installed, problems }) => {
      const unwired = host.present(process.env)
        ? `present, but not watched: \`tenure install ${host.name}\``
        : "not present"
      return verdict(host.name, problems, installed ? INSTALLED : unwired)
    },
  )

const PROGRAM_PROBLEMS = {
  missing: ["The copy of Tenure that hosts run is gone, or may not be run. `tenure install` puts it back."],
  other: ["Hosts run another build of Tenure than this one. `tenure install` brings them up to it."],
  current: [],
}

export const doctor = Command.make(
  "doctor",
  {
    clear: Flag.Boolean("clear").pipe(
      Flag.withDefault(false),
      Flag.withDescription("Discard rejected events and the count of dropped ones"),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ clear, json }) {
    const home = Home.locate()
    if (clear) Spool.clearReport(home)
    const service = yield* orFailed("service", checkService)
    const hosts = yield* Effect.forEach(yield* KnownHosts.all, (host) => orFailed(host.name, checkHost(host)))
    const wired = hosts.flat().some(({ detail }) => detail === INSTALLED)
    const program = wired
      ? verdict("program", PROGRAM_PROBLEMS[yield* attempt(() => Installed.state(home))], "up to date")
      : []
    const checks = [...service, ...checkSpool(home), ...program, ...hosts.flat()]
    const ok = checks.every((check) => check.ok)
    yield* Output.print(json, { ok, home, checks }, () => [
      `State is in ${home}.`,
      ...checks.map((check) => `${check.ok ? "ok  " : "FAIL"}  ${check.name.padEnd(9)} ${check.detail}`),
    ])
    if (!ok) process.exitCode = 1
  }),
).pipe(Command.withDescription("Check the service, the settings, the spool and each host's wiring."))
