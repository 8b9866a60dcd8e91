export * as SideCallSettings from "./settings"
import type { Host } from "@tenure/schema/host"
import { SessionModel } from "@tenure/schema/session-model"
import { Key } from "../setting/key"

export const enabled = Key.toggle("side_calls", true, "Let Tenure make model calls of its own.")
export const paidModel = Key.schema("paid_model", undefined, "The model for side calls on every host.", SessionModel)
export const followSession = Key.toggle(
  "follow_session_model",
  true,
  "Run side calls on the session's model, on a host that allows it.",
)
export const limitMs = Key.number("side_call_limit_ms", 120_000, "How long one side call may take.", {
  floor: 1000,
  max: 3_600_000,
})
export const sessionUsd = Key.number(
  "side_call_session_usd",
  0.25,
  "The most that side calls may cost for one session.",
)
export const sessionCalls = Key.number("side_call_session_calls", 10, "The most side calls for one session.")
export const dayUsd = Key.number("side_call_day_usd", 2, "The most that side calls may cost in a day.")
export const dayCalls = Key.number("side_call_day_calls", 100, "The most side calls in a day.")

export const hostModel = ({ name }: Host.Profile): Key.Info<string | undefined> =>
  Key.schema(
    Key.ofHost(name, "paid_model"),
    undefined,
    `The model for side calls on ${name}; beats paid_model.`,
    SessionModel,
  )
export const hostEnabled = ({ name, toollessSideCalls }: Host.Profile): Key.Info<boolean> =>
  Key.toggle(Key.ofHost(name, "side_calls"), toollessSideCalls, `Allow side calls on ${name}.`)

export const keys = [enabled, paidModel, followSession, limitMs, sessionUsd, sessionCalls, dayUsd, dayCalls]
export const hostKeys = (host: Host.Profile): Key.Info<unknown>[] => [hostModel(host), hostEnabled(host)]
