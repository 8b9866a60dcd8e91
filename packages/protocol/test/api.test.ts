import { expect, test } from "bun:test"
import { OpenApi } from "effect/http-api"
import { Api } from "../src/api"

const operations = Object.entries(OpenApi.fromApi(Api).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    name: `${method.toUpperCase()} ${path}`,
    ...(operation as any),
  })),
)

test("the endpoints that scripts rely on are there", () => {
  const fixed = [
    "POST /api/event",
    "GET /api/handover",
    "POST /api/handover",
    "GET /api/handover/stream",
    "GET /api/side-call/model",
    "POST /api/side-call",
    "GET /api/side-call",
  ]
  expect(operations.map(({ name }) => name)).toEqual(expect.arrayContaining(fixed))
})

test("every endpoint is described, and asks for the token", () => {
  expect(
    operations.filter(({ description, security }) => !description || security.length === 0).map(({ name }) => name),
  ).toEqual([])
})
