import { expect } from "bun:test"
import { Effect } from "effect"
import { Settings } from "../src/setting/settings"
import { coreTest, set } from "./harness"

const find = (key: string, scope = {}) =>
  Settings.Service.use((settings) =>
    Effect.map(settings.list(scope), (list) => list.find((setting) => setting.key === key)),
  )

coreTest("a value is read in any letter case, and removing it restores the default", function* () {
  expect(yield* set("Side-Calls", " OFF ")).toMatchObject({ key: "side_calls", value: false, source: "user" })
  expect(yield* set("side_calls")).toMatchObject({ value: true, source: "default" })
})

coreTest("a bad key or value is refused with its cause, and changes nothing", function* () {
  expect((yield* Effect.flip(set("side_cals", "false"))).message).toContain('no setting "side_cals"')
  expect((yield* Effect.flip(set("side_call_day_usd", "lots"))).message).toContain("not a number")
  expect((yield* Effect.flip(set("side_call_day_usd", "-1"))).message).toContain("not between")
  expect(yield* find("side_call_day_usd")).toMatchObject({ value: 2, source: "default" })
})

coreTest("an unreadable value in the environment leaves the user's in force", function* () {
  yield* set("side_call_day_usd", "1")
  const found = yield* find("side_call_day_usd", { settings: { side_call_day_usd: "1,5" } })
  expect(found).toMatchObject({ value: 1, source: "user", problem: expect.stringContaining("TE_SIDE_CALL_DAY_USD") })
})

coreTest("a host that is not built in has settings too", function* () {
  yield* set("aider_paid_model", "a/b")
  expect((yield* find("aider_paid_model")).value).toBe("a/b")
})
