export * as Detour from "./detour"
import { existsSync } from "node:fs"
import { Connect } from "@tenure/client/link/connect"
import { Launch } from "@tenure/client/link/launch"
import { Spool } from "@tenure/client/link/spool"
import { Version } from "@tenure/client/link/version"
import { Scrub } from "@tenure/rules/scrub"
import { Draft } from "../draft"
import { Hosts } from "../hosts"
import { Loose } from "../loose"
import { Entry } from "./entry"
import { Exchange } from "./exchange"
import type { Hook } from "./hook"
import { Watch } from "./watch"

// What `tenure hook` does when the service is down, slow or out of date, or has work for it.

/** `directory` is URL-encoded, as the service gave it. */
export function startWorker(target: Launch.Target, host: string, directory: string): void {
  Launch.detach(target, ["work", `--host=${host}`, `--directory=${decodeURIComponent(directory)}`], process.env)
}

function read({ host, body, context }: Entry.Invocation): Hook.Reading | undefined {
  const dialect = Hosts.find(host)?.hooks
  const payload = Loose.parse(body)
  if (dialect && Loose.isFields(payload)) return dialect.read({ payload, event: context.event })
  console.error(dialect ? "tenure: the hook's input is not a JSON object." : `tenure: "${host}" is no host with hooks.`)
  return undefined
}

function keep({ home, host, context }: Entry.Invocation, reading: Hook.Reading, withEvents: boolean): void {
  const watch = Watch.heard(Watch.begin(host, reading.origin), reading, context)
  if (!existsSync(Watch.path(home, watch))) Watch.save(home, watch)
  if (!withEvents) return
  const origin = { ...reading.origin, pid: context.pid, settings: context.settings, at: Date.now() }
  Spool.write(
    home,
    reading.events.map((draft) => Scrub.event(Draft.complete(host, origin, draft))),
  )
}

async function onceStarted(target: Launch.Target, invocation: Entry.Invocation): Promise<Entry.Answer | undefined> {
  const started = await Connect.ensure(target, Exchange.START_DEADLINE_MS).catch(() => undefined)
  return started && Entry.post(invocation)
}

async function recover(
  target: Launch.Target,
  invocation: Entry.Invocation,
  asked: Promise<Entry.Answer | undefined>,
): Promise<Entry.Answer | undefined> {
  const reading = read(invocation)
  if (!reading) return undefined
  // A service that is only slow holds the lock, so another could not take its place.
  const absent = (await Entry.within(0, asked)) === undefined
  if (absent) Launch.service(target)
  const patient = asked.then(
    (answer) => answer ?? (reading.moment === "start" ? onceStarted(target, invocation) : undefined),
  )
  const leftMs = reading.moment === "start" ? Exchange.START_DEADLINE_MS - performance.now() : 0
  const answer = await Entry.within(Math.max(0, leftMs), patient)
  if (typeof answer === "object") return answer
  // A slow service may still store the events. If it never does, the transcript has them.
  keep(invocation, reading, absent)
  return undefined
}

export async function reply(
  target: Launch.Target,
  invocation: Entry.Invocation,
  asked: Promise<Entry.Answer | undefined>,
): Promise<string> {
  const first = await Entry.within(0, asked)
  const answer = typeof first === "object" ? first : await recover(target, invocation, asked)
  if (answer?.work) startWorker(target, invocation.host, answer.work)
  if (answer && Version.isOlder(answer.version)) Launch.service(target)
  return answer?.text ?? "{}"
}
