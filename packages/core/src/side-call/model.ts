export * as Model from "./model"
import type { Host } from "@tenure/schema/host"
import type { ModelChoice } from "@tenure/schema/session-model"
import type { Values } from "../setting/values"
import { SideCallSettings } from "./settings"

export function resolve(
  host: Host.Profile,
  values: Values.Interface,
  sessionModel: string | null | undefined,
): ModelChoice {
  for (const key of [SideCallSettings.hostModel(host), SideCallSettings.paidModel]) {
    const model = values.get(key)
    if (model) return { model, source: key.name }
  }
  if (sessionModel && host.followsSessionModel && values.get(SideCallSettings.followSession)) {
    return { model: sessionModel, source: "session" }
  }
  return { model: host.defaultSideModel, source: "host_default" }
}

/** Names the model and why it was chosen. */
export function explain(
  host: string,
  { model, source }: { readonly model?: string | null; readonly source: string },
): string {
  if (source === "session") return `${model} (the session's model)`
  if (source !== "host_default") return `${model} (from the setting ${source})`
  return model ? `${model} (the default on ${host})` : `${host}'s default model (no setting names another)`
}
