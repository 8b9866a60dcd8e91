export * as Demo from "./demo"
import type { Client } from "@tenure/client"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Binary } from "@tenure/hosts/rehearsal/binary"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { Chat } from "@tenure/hosts/rehearsal/wire/chat"
import { Format } from "./format"
import type { Rehearsal } from "./rehearsal"

/** All of it is read from the run: from Tenure's API, or from the model's log. */
export interface Result {
  readonly handover: Awaited<ReturnType<Client["handover"]["now"]>>
  /** From the session's last event to its hand-over. */
  readonly quiet_ms: number
  readonly side_call: { readonly model: string; readonly variant: string | undefined; readonly tools: number }
}

const WINDOW_MS = 10_000
const QUESTION = "What did this session find?"
const ANSWER = "It found one file, notes.txt."

/** The main job, start to finish: a headless run, its hand-over, and a side call on its model. */
export async function play(
  { sandbox, model, tenure, client }: Rehearsal.Interface,
  say: (...lines: readonly string[]) => Promise<void>,
): Promise<Result> {
  async function show(...args: readonly string[]): Promise<void> {
    const { exit, stdout, stderr } = await tenure(args)
    if (exit !== 0) throw new Error(`tenure ${args.join(" ")} failed: ${stderr}`)
    const words = args.map((word) => (word.includes(" ") ? JSON.stringify(word) : word))
    await say(`$ tenure ${words.join(" ")}`, stdout)
  }

  await say(
    `This runs opencode ${Stage.PINS["2.x"].version} on a scripted model, in a throw-away HOME. It needs no key and leaves your own opencode alone.`,
    `On first use npm fetches opencode into ${Binary.cache()}.`,
    "",
  )
  const opencode = await Stage.create(sandbox, model.url, "2.x")
  await show("install", "opencode")

  await say(
    "1. A headless run. The default model, mock/free, answers 429, so the run names a paid one.",
    "",
    `$ TE_OPENCODE_QUIET_MS=${WINDOW_MS} opencode run --model ${Stage.PAID} "List the files"`,
    "",
  )
  sandbox.write("notes.txt", "")
  model.script({ calls: [opencode.shell("ls")] }, { text: "There is one file." })
  model.intercept = ({ raw }) => (raw.includes(QUESTION) ? { text: ANSWER } : undefined)
  const { session } = await opencode.run("List the files", { env: { TE_OPENCODE_QUIET_MS: String(WINDOW_MS) } })

  await say("2. The run is over, but opencode's service lives on and tells no plugin. Tenure counts down.", "")
  await show("status")
  const service = await client()
  const handover = await Poll.until("the hand-over", async () => (await service.handover.list({ session }))[0])
  const quiet_ms = handover.at - (await service.session.list({ session }))[0]!.active_at
  await say(
    `3. After ${(quiet_ms / 1000).toFixed(1)} s of quiet the session was handed over as "${handover.end_reason}".`,
    "",
  )
  await show("sessions")

  await say("4. A model call of Tenure's own goes to the session's model, not to the default.", "")
  await show("side-call", "--session", session, QUESTION)
  const { body, tools } = model.requests.findLast(({ raw }) => raw.includes(QUESTION))!
  const { model: name, reasoning_effort: variant } = body as Chat.Body
  await say(
    `The model server got it for "${name}", variant "${variant}", with ${Format.plural(tools.length, "tool")}.`,
    "",
  )
  await show("side-calls")
  await say("To use Tenure with your own agent: tenure install")
  return { handover, quiet_ms, side_call: { model: name, variant, tools: tools.length } }
}
