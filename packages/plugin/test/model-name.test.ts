import { expect, test } from "bun:test"
import { assert, option, property, record, stringMatching } from "fast-check"
import { ModelName } from "../src/model-name"

test("a model's ID may hold slashes, colons and at signs", async () => {
  const ref = record({
    providerID: stringMatching(/^[a-z.-]+$/),
    id: stringMatching(/^[a-z0-9/:@.-]+$/),
    variant: option(stringMatching(/^[a-z]{1,5}$/), { nil: undefined }),
  })
  await assert(
    property(ref, (given) => expect(ModelName.parse(ModelName.format(given))).toEqual({ ...given })),
    { seed: 1 },
  )
})

test("the default variant is none, and a name without a provider is refused", () => {
  expect(ModelName.format({ providerID: "p", id: "m", variant: "default" })).toBe("p/m")
  expect(() => ModelName.parse("haiku")).toThrow(/provider\/model.*"haiku"/)
})
