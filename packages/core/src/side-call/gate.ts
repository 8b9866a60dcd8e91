export * as Gate from "./gate"
import type { ModelChoice } from "@tenure/schema/session-model"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import { Day } from "../day"
import { Machine } from "../machine"
import type { Member } from "../session/member"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Backoff } from "./backoff"
import type { Call } from "./call"
import { Cap } from "./cap"
import { Model } from "./model"
import { SideCallSettings } from "./settings"

export const USER = "user"

export type Ruling = { readonly choice: ModelChoice } & (
  | { readonly action: "send"; readonly reserve: number; readonly limitMs: number }
  | { readonly action: "wait"; readonly until: number }
  | { readonly action: "skip"; readonly cause: string }
)

/** Decides, from what the store holds now, whether a queued call may be sent and to which model. */
export const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const machine = yield* Machine.Service
  const settings = yield* Settings.Service

  const spent = (condition: Fragment) =>
    Effect.map(
      sql<Cap.Spent>`SELECT COUNT(charged) AS calls, COALESCE(SUM(charged), 0) AS usd FROM side_call WHERE ${condition}`,
      ([row]) => row!,
    )

  const ownedBy = ({ owner }: Member.Info): Fragment => sql`COALESCE(owner, '') = ${owner ?? ""}`

  const latestTo = (member: Member.Info, model: string | undefined, now: number) => sql<Backoff.Past>`
    SELECT purpose, state, failure, ended_at FROM side_call
    WHERE sent_at >= ${Day.start(now, -1)} AND host = ${member.host} AND ${ownedBy(member)}
      AND COALESCE(model, '') = ${model ?? ""}
    ORDER BY sent_at DESC, seq DESC LIMIT 20`

  return Effect.fnUntraced(function* (call: Call.Row, member: Member.Info, now: number) {
    const host = Machine.profile(machine, member.host)
    const values = yield* settings.values(member)
    const choice = Model.resolve(host, values, member.model)
    const skip = (cause: string): Ruling => ({ choice, action: "skip", cause })
    const wait = (until: number, cause: string): Ruling =>
      until < call.deadline ? { choice, action: "wait", until } : skip(cause)

    if (values.get(General.shadow)) return skip("the setting shadow is on")
    const off = [SideCallSettings.enabled, SideCallSettings.hostEnabled(host)].find((key) => !values.get(key))
    if (off) return skip(`the setting ${off.name} is off`)

    const reserve = Cap.charge({ model: choice.model, tokens: Cap.estimate(call.prompt), at: now }, values).charged
    const overSession = Cap.exceeded("session", yield* spent(sql`root = ${member.root}`), reserve, values)
    if (overSession) return skip(overSession)
    const overDay = Cap.exceeded(
      "day",
      yield* spent(sql`sent_at >= ${Day.start(now)} AND ${ownedBy(member)}`),
      reserve,
      values,
    )
    if (overDay) return call.purpose === USER ? skip(overDay) : wait(Day.start(now, 1), overDay)

    if (call.purpose !== USER) {
      const latest = yield* latestTo(member, choice.model, now)
      const pausedUntil = Backoff.until(latest, call.purpose)
      if (pausedUntil > now) return wait(pausedUntil, "its last calls failed, so calls to it are paused")
      // One at a time, so that a model that refuses is asked once and not once for each session.
      if (latest.some((other) => other.state === "sent" && other.purpose === call.purpose))
        return wait(now, "it waited too long")
    }
    return {
      choice,
      action: "send",
      reserve,
      limitMs: Math.ceil(values.get(SideCallSettings.limitMs)),
    } satisfies Ruling as Ruling
  })
})
