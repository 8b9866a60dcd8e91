import { expect, test } from "bun:test"
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { Binary } from "@tenure/hosts/rehearsal/binary"
import type { Demo } from "../../src/demo"
import { World } from "./world"
import { Stage } from "@tenure/hosts/opencode/stage"

test("the demo shows a hand-over and a side call, and leaves nothing of the user's changed", async () => {
  await using world = World.create()
  const { sandbox } = world
  // This user has no npm settings, so opencode has to be in the cache.
  await Binary.ensure(Stage.PINS["2.x"])
  sandbox.env.TENURE_HOST_CACHE = Binary.cache()

  const result = await world.json<Demo.Result>("demo")

  expect(result).toMatchObject({
    handover: { end_reason: "idle" },
    side_call: { model: "paid", variant: "high", tools: 0 },
  })
  expect([sandbox.tenureHome, join(sandbox.home, ".config"), join(sandbox.home, ".local")].filter(existsSync)).toEqual(
    [],
  )
  expect(readdirSync(sandbox.env.TMPDIR!)).toEqual([])
})
