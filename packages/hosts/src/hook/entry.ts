export * as Entry from "./entry"
import type { DaemonFile } from "@tenure/client/link/daemon-file"
import { Environment } from "@tenure/client/link/environment"
import type { Launch } from "@tenure/client/link/launch"
import { TeamSwitch } from "@tenure/client/link/team-switch"
import { Version } from "@tenure/client/link/version"
import { Exchange } from "./exchange"

// `tenure hook`. The agent waits for this process, and loading one of Node's modules costs more than all the rest of it.
// So it uses Bun's own functions, and leaves whatever is rare to `detour.ts`.

export interface Invocation {
  readonly home: string
  readonly host: string
  readonly context: Exchange.Context
  readonly body: string
}

export interface Answer {
  readonly text: string
  readonly version: string
  readonly work: string | null
}

const USAGE = "Usage: tenure hook HOST [EVENT] < PAYLOAD.json\nA host runs this by itself after `tenure install`."

/** Nothing when no service is there, or what answers is not one. */
export async function post({ home, host, context, body }: Invocation): Promise<Answer | undefined> {
  try {
    const address = (await Bun.file(`${home}/daemon.json`).json()) as DaemonFile.Info
    // What this service stored would never reach the team. The detour replaces it.
    if (TeamSwitch.isDue(address)) return undefined
    // This throws for a dead service, whose port may be anyone's by now.
    process.kill(address.pid, 0)
    const { url, init } = Exchange.request(address, host, context, body)
    // A proxy named in the environment must never see the token or the payload.
    const response = await fetch(url, { ...init, proxy: false } as RequestInit)
    const version = response.headers.get(Exchange.VERSION_HEADER)
    if (!response.ok || !version) return undefined
    return { text: await response.text(), version, work: response.headers.get(Exchange.WORK_HEADER) }
  } catch {
    return undefined
  }
}

export const within = <T>(limitMs: number, work: Promise<T>): Promise<T | "late"> =>
  Promise.race([work, Bun.sleep(limitMs).then(() => "late" as const)])

/** This CLI and its usual home. Finding them loads Node's modules. */
type Locate = () => Promise<Launch.Target>

async function answer(host: string, args: readonly string[], locate: Locate): Promise<string> {
  const option = (name: string): string | undefined => args.find((arg) => arg.startsWith(name))?.slice(name.length)
  const body = await Bun.stdin.text()
  if (Environment.isDisabled(Bun.env)) return "{}"
  const home = option("--home=") ?? (await locate()).home
  const target = async (): Promise<Launch.Target> => ({ ...(await locate()), home })
  const work = option("--work=")
  if (work) {
    const { startWorker } = await import("./detour")
    startWorker(await target(), host, work)
    return "{}"
  }
  const context = {
    event: args.find((arg) => !arg.startsWith("--")),
    pid: args.includes("--no-shell") ? process.ppid : undefined,
    settings: Environment.settings(Bun.env),
  }
  const invocation = { home, host, context, body }
  const asked = post(invocation)
  const first = await within(Exchange.SHORT_DEADLINE_MS, asked)
  if (typeof first === "object" && !first.work && first.version === Version.current) return first.text
  return (await import("./detour")).reply(await target(), invocation, asked)
}

/** `args` follow `hook`. Whatever goes wrong past them, the host gets JSON and exit code 0. */
export async function run([host, ...args]: readonly string[], locate: Locate): Promise<never> {
  if (!host || host.startsWith("-")) {
    console.error(USAGE)
    process.exit(1)
  }
  const text = await answer(host, args, locate).catch(() => "{}")
  await Bun.write(Bun.stdout, `${text}\n`).catch(() => {})
  process.exit(0)
}
