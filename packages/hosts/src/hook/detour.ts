export * as Detour from "./detour"
import { existsSync } from "node:fs"
import { Connect } from "@tenure/client/link/connect"
import { Home } from "@tenure/client/link/home"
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

type Asked = Promise<Entry.Answer | undefined>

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

function keep({ home, host, context }: Entry.Invocation, reading: Hook.Reading): void {
  // Only the service knows which `TE_` variables are settings, and a watch is kept for weeks.
  const watch = Watch.heard(Watch.begin(host, reading.origin), reading, { pid: context.pid })
  const saved = Watch.load(Watch.path(home, watch))
  // A later hook may name a transcript that the first did not.
  const known = saved ? Watch.withTranscripts(saved, reading.transcripts ?? []) : watch
  if (known !== saved) Watch.save(home, known)
  const origin = { ...reading.origin, pid: context.pid, settings: context.settings, at: Date.now() }
  Spool.write(
    home,
    reading.events.map((draft) => Scrub.event(Draft.complete(host, origin, draft))),
  )
}

/** What is left of a wait, which counts from the start of this process. */
const leftMs = (usualMs: number): number =>
  Math.max(0, Exchange.atLeast(usualMs, process.env.TENURE_PLAN_DEADLINE_MS) - performance.now())

async function recover(target: Launch.Target, invocation: Entry.Invocation, asked: Asked): Asked {
  const reading = read(invocation)
  if (!reading) return undefined
  const noted = existsSync(Exchange.missPath(target.home))
  const usualMs = reading.moment === "start" ? Exchange.FIRST_DEADLINE_MS : Exchange.DEADLINE_MS
  const missed = noted || invocation.context.event === Exchange.AFTER_MISS
  const first = await Entry.within(leftMs(missed ? Exchange.SHORT_DEADLINE_MS : usualMs), asked)
  if (typeof first === "object") return first
  if (first === "late") {
    if (!noted) Home.writePrivate(Exchange.missPath(target.home), "")
    // A slow service holds the lock, and may still store the events. If it never does, the transcript has them.
    keep(invocation, { ...reading, events: [] })
    return undefined
  }
  if (reading.moment === "start") {
    const left = leftMs(Exchange.START_DEADLINE_MS)
    const again = Connect.ensure(target, left).then(
      () => Entry.post(invocation),
      () => undefined,
    )
    const answer = await Entry.within(left, again)
    if (typeof answer === "object") return answer
  }
  // The spool comes first, so that the new service finds it.
  keep(invocation, reading)
  Launch.service(target)
  return undefined
}

export async function reply(target: Launch.Target, invocation: Entry.Invocation, asked: Asked): Promise<string> {
  const first = await Entry.within(0, asked)
  const answer = typeof first === "object" ? first : await recover(target, invocation, asked)
  if (answer?.work) startWorker(target, invocation.host, answer.work)
  if (answer && Version.isOlder(answer.version)) Launch.service(target)
  return answer?.text ?? "{}"
}
