import { Environment } from "@tenure/client/link/environment"
import { Exchange } from "../hook/exchange"
import type { ClaudeCuts } from "./cuts"

// The mod, which Claude Code runs in its own process with no Node: all that it reaches, it reaches through `$`.
// Unlike an HTTP hook it needs no token in a config, can start the service, and fails with no error on the screen.
// Claude Code reads this source to see what it does, so event names are literals and `$` goes only to functions here.

/** `install` puts this above the bundle. */
declare const TENURE: { readonly home: string; readonly daemonFile: string; readonly hook: readonly string[] }

interface Engine {
  readonly env: { get(name: string): Promise<string | undefined> }
  readonly fs: { read(path: string): Promise<string> }
  readonly http: {
    fetch(url: string, init: object): Promise<{ ok: boolean; text: string; headers: Record<string, string> }>
  }
  readonly process: { run(argv: readonly string[], init: object): Promise<{ stdout: string }> }
  readonly session: { id(): Promise<string>; cwd(): Promise<string> }
  readonly tool: { list(): Promise<readonly { readonly name: string }[]> }
  readonly turn: { abort(input: { turnId: string }): Promise<void> }
  readonly ui: { log(text: string): void }
}

interface Turn {
  readonly turnId: string
  readonly agentId?: string
  readonly reason?: "answer" | "aborted" | "refusal" | "error"
}

interface Call {
  readonly tool: string
  readonly tool_use_id: string
  readonly agentId?: string
}

interface Description {
  readonly tool: string
  readonly description: string
  readonly isDeferred?: boolean
}

interface Result {
  /** The tool's own record, from which Claude Code makes the text. */
  readonly result?: { readonly stdout?: string }
  readonly text?: string
  readonly isError?: boolean
  readonly deny?: string
  readonly context?: readonly string[]
}

type On = <Input, Output>(
  event: string,
  hook: ($: Engine, input: Input, next: (input: Input) => Promise<Output>) => Promise<Output>,
) => unknown

interface Setting {
  readonly place: { readonly session_id: string; readonly cwd: string }
  readonly leastMs: string | undefined
  /** Claude Code would send even a loopback request to the proxy, token and all. */
  readonly proxied: boolean
}

let address: Exchange.Address | undefined
let turnId: string | undefined
/** A miss may be noted: so at a turn's start, and after a miss. */
let inDoubt = true
/** Asked once a turn, since each question costs a hop between threads. Nothing while Tenure is turned off. */
let setting: Promise<Setting | undefined> | undefined

/** The tools to defer, asked once for each conversation, and whether the service has yet to be told of the offers. */
let deferrals: { readonly session: string; readonly names: Promise<readonly string[]> } | undefined
let untold = false
const offers = new Map<string, { readonly name: string; readonly chars: number; readonly hidden: boolean }>()

async function lookAround($: Engine): Promise<Setting | undefined> {
  const [TE_DISABLE, leastMs, session_id, cwd, ...proxies] = await Promise.all([
    $.env.get("TE_DISABLE"),
    $.env.get("TENURE_PLAN_DEADLINE_MS"),
    $.session.id(),
    $.session.cwd(),
    $.env.get("HTTP_PROXY"),
    $.env.get("http_proxy"),
    $.env.get("HTTPS_PROXY"),
    $.env.get("https_proxy"),
    $.env.get("ALL_PROXY"),
    $.env.get("all_proxy"),
  ])
  return Environment.isDisabled({ TE_DISABLE })
    ? undefined
    : { place: { session_id, cwd }, leastMs, proxied: proxies.some(Boolean) }
}

async function byCommand($: Engine, stdin: string, more: readonly string[]): Promise<ClaudeCuts.Reply> {
  const { stdout } = await $.process.run([...TENURE.hook, ...more], { stdin, timeoutMs: Exchange.START_DEADLINE_MS })
  return JSON.parse(stdout)
}

async function byHttp($: Engine, body: string, timeoutMs: number): Promise<ClaudeCuts.Reply> {
  address ??= JSON.parse(await $.fs.read(TENURE.daemonFile)) as Exchange.Address
  const { url, init } = Exchange.request(address, "claude", {}, body)
  const { ok, text, headers } = await $.http.fetch(url, { ...init, timeoutMs })
  if (!ok || !headers[Exchange.VERSION_HEADER]) throw new Error("That is not the service.")
  const work = headers[Exchange.WORK_HEADER]
  if (work) void byCommand($, "", [`--work=${work}`]).catch(() => {})
  return JSON.parse(text)
}

async function isMissNoted($: Engine): Promise<boolean> {
  return $.fs.read(Exchange.missPath(TENURE.home)).then(
    () => true,
    () => false,
  )
}

async function report($: Engine, fields: object): Promise<ClaudeCuts.Reply> {
  const given = await (setting ??= lookAround($))
  if (!given) return {}
  const body = JSON.stringify({ ...given.place, ...fields })
  inDoubt &&= await isMissNoted($)
  if (given.proxied || inDoubt) return byCommand($, body, [])
  const began = Date.now()
  const limitMs = Exchange.atLeast(Exchange.DEADLINE_MS, given.leastMs)
  try {
    return await byHttp($, body, limitMs)
  } catch {
    address = undefined
    inDoubt = Date.now() - began > limitMs / 2
    // The command spools and starts the service, or notes the miss for the other hooks.
    return byCommand($, body, inDoubt ? [Exchange.AFTER_MISS] : [])
  }
}

/** With no ToolSearch, the agent would have no way to get a deferred tool. */
async function unusedTools($: Engine): Promise<readonly string[]> {
  const searchable = (await $.tool.list()).some(({ name }) => name === "ToolSearch")
  return (searchable && (await report($, { hook_event_name: "ToolList" })).hidden) || []
}

async function describe($: Engine, name: string, given: Description): Promise<Description> {
  const session = (await (setting ??= lookAround($)))?.place.session_id
  // The agent follows the user's skills only while it has the tool for them in view.
  if (!session || given.isDeferred || name === "Skill") return given
  if (deferrals?.session !== session) deferrals = { session, names: unusedTools($) }
  const hidden = (await deferrals.names).includes(name)
  offers.set(name, { name, chars: given.description.length, hidden })
  untold = true
  return hidden ? { ...given, isDeferred: true } : given
}

async function afterCall(
  $: Engine,
  { tool, tool_use_id, agentId, ...tool_input }: Call,
  given: Result,
): Promise<Result> {
  const text = given.deny ?? given.text ?? ""
  const outcome =
    given.isError || given.deny !== undefined
      ? { hook_event_name: "PostToolUseFailure", error: text }
      : { hook_event_name: "PostToolUse", tool_response: text, replaceable: given.result?.stdout === text }
  const tools = untold && agentId === undefined ? [...offers.values()] : undefined
  untold &&= !tools
  const reply = await report($, { agent_id: agentId, tool_name: tool, tool_use_id, tool_input, tools, ...outcome })
  const result =
    reply.output === undefined ? given : { result: { ...given.result, stdout: reply.output }, context: given.context }
  if (reply.systemMessage) $.ui.log(reply.systemMessage)
  if (reply.continue === false && turnId) await $.turn.abort({ turnId })
  const context = reply.hookSpecificOutput?.additionalContext
  if (!context) return result
  return result.deny === undefined
    ? { ...result, context: [...(result.context ?? []), context] }
    : { deny: `${result.deny}\n\n${context}` }
}

export function register(on: On): void {
  on<Turn, unknown>("turn.start", ($, turn, next) => {
    if (turn.agentId === undefined) {
      turnId = turn.turnId
      setting = undefined
      inDoubt = true
    }
    return next(turn)
  })
  on<Description, Description>("tool.describe", async ($, tool, next) => {
    const given = await next(tool)
    return describe($, tool.tool, given).catch(() => given)
  })
  on<Call, Result>("tool.call", async ($, call, next) => {
    const result = await next(call)
    return afterCall($, call, result).catch(() => result)
  })
  on<Turn, unknown>("turn.complete", async ($, turn, next) => {
    const hook_event_name = turn.reason === "error" ? "StopFailure" : "Stop"
    await report($, { hook_event_name, agent_id: turn.agentId, is_interrupt: turn.reason === "aborted" }).catch(
      () => {},
    )
    return next(turn)
  })
}
