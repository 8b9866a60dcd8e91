import { expect, test } from "bun:test"
import { Environment } from "../src/link/environment"
import { Version } from "../src/link/version"

test("versions compare by number, not by text", () => {
  expect([
    Version.isOlder("1.9.0", "1.10.0"),
    Version.isOlder("1.10.0", "1.9.0"),
    Version.isOlder("1.0.0", "1.0.0"),
  ]).toEqual([true, false, false])
})

test("an environment's settings leave out where Tenure is, and its secrets", () => {
  const env = {
    TE_PAID_MODEL: "a/b",
    TE_TOKEN: "t",
    TE_DATABASE_URL: "postgres://",
    TE_HOME: "/h",
    TE_API_KEY: "k",
    TERM: "xterm",
  }
  expect(Environment.settings(env)).toEqual({ paid_model: "a/b" })
})

test("TE_DISABLE=0 does not disable", () => {
  expect(["1", "true", "0", "", undefined].map((value) => Environment.isDisabled({ TE_DISABLE: value }))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ])
})
