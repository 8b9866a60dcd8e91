export * as PiSideCall from "./side-call"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Work } from "@tenure/schema/work"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import type { PiApi } from "./api"
import { PiMessage } from "./message"
import { PiPaths } from "./paths"

/** The model that a new session of this user's would start on, if they have chosen one. */
export function defaultModel(env: NodeJS.ProcessEnv): string | undefined {
  const path = join(PiPaths.folder(env), "settings.json")
  const settings = Loose.fields(existsSync(path) && Loose.parse(readFileSync(path, "utf8").trim()))
  const [provider, model] = [settings.defaultProvider, settings.defaultModel].map(Loose.text)
  return provider && model && `${provider}/${model}`
}

/** Of the model's one reply. */
export function outcome(reply: Loose.Fields): Work.Outcome {
  const error = Loose.text(reply.errorMessage) ?? String(reply.stopReason)
  if (reply.stopReason === "error") return { error }
  if (reply.stopReason === "aborted") return { error, uncertain: true }
  const spend = PiMessage.spend(reply)
  return reply.stopReason === "toolUse"
    ? { ...spend, error: SideWords.CALLED_A_TOOL }
    : { ...spend, text: Loose.prose(reply.content) }
}

/** One request from inside Pi, which so reaches the providers that other extensions bring. */
export async function inProcess(
  models: PiApi.Models,
  name: string,
  call: Work.SideCallItem,
  exiting: AbortSignal,
): Promise<Work.Outcome> {
  const [, provider = "", id = "", reasoning] = /^([^/]+)\/([^#]+)(?:#(.+))?$/.exec(name) ?? []
  const model = models.find(provider, id)
  if (!model) return { error: `Pi has no model "${name}". It names one as provider/model.` }
  const messages = [{ role: "user", content: call.prompt, timestamp: Date.now() }]
  const signal = AbortSignal.any([exiting, AbortSignal.timeout(call.limit_ms)])
  return outcome(
    await models.streamSimple!(model, { systemPrompt: SideWords.SYSTEM, messages }, { signal, reasoning }).result(),
  )
}
