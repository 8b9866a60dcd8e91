import { expect, test } from "bun:test"
import { Deferred, Effect } from "effect"
import { Coordinator } from "../src/effect/coordinator"

test("wakes for one key coalesce behind its running pass, while another key goes ahead", async () => {
  const passes: string[] = []
  await Effect.runPromise(
    Effect.scoped(
      Effect.gen(function* () {
        const gate = yield* Deferred.make<void>()
        const coordinator = yield* Coordinator.make("test", (key) =>
          Effect.andThen(
            Effect.sync(() => passes.push(key)),
            key === "slow" ? Deferred.await(gate) : Effect.void,
          ),
        )
        yield* coordinator.wake("slow")
        yield* coordinator.join("other")
        for (let wake = 0; wake < 5; wake++) yield* coordinator.wake("slow")
        const joined = yield* Effect.forkChild(coordinator.join("slow"), { startImmediately: true })
        yield* Deferred.succeed(gate, undefined)
        yield* Effect.callback((resume) => void joined.addObserver(resume))
      }),
    ),
  )
  expect(passes).toEqual(["slow", "other", "slow"])
})
