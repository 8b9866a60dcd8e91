export * as PiOneShot from "./one-shot"
import type { Adapter } from "../adapter"
import { SideCommand } from "../hook/side-command"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import { PiSideCall } from "./side-call"

const BARE =
  "--no-session --no-tools --no-extensions --no-skills --no-prompt-templates --no-context-files --offline".split(" ")

function replyIn(line: string): Loose.Fields | undefined {
  const { type, message } = Loose.fields(Loose.parse(line))
  return type === "message_end" && Loose.fields(message).role === "assistant" ? Loose.fields(message) : undefined
}

/** Pi is ended at the first reply: it would go on without end for a model that keeps asking for tools. */
export const run: Adapter.Interface["oneShot"] = (call, directory, env) => {
  // Left to itself, Pi moves to another provider when its default one is not there.
  const model = (call.model ?? PiSideCall.defaultModel(env))?.replace("#", ":")
  const command = [
    "pi",
    "--print",
    "--mode",
    "json",
    ...BARE,
    "--system-prompt",
    SideWords.SYSTEM,
    ...(model ? ["--model", model] : []),
  ]
  return SideCommand.run(command, call, { directory, env, until: (line) => replyIn(line) !== undefined }, (stdout) => {
    const reply = stdout.split("\n").map(replyIn).find(Boolean)
    return reply && PiSideCall.outcome(reply)
  })
}
