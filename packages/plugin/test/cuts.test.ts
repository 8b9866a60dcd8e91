import { expect, test } from "bun:test"
import { appendFileSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { NoteFile } from "@tenure/client/link/note-file"
import { Keeper } from "@tenure/rules/context/keeper"
import type { Memory } from "@tenure/rules/context/memory"
import { Current } from "../src/context/current"
import { V1 } from "../src/context/v1"
import type { Api } from "../src/current/api"
import { Request } from "../src/current/request"
import type { Sessions } from "../src/sessions"
import type { ApiV1 } from "../src/v1/api"
import { RequestV1 } from "../src/v1/request"

const OUTPUT = "x".repeat(20_000)
const session = { id: "s1" } as Sessions.Info
const reasoning = { type: "reasoning", text: "Think.", providerMetadata: { anthropic: { signature: "c2ln" } } }

/** Its service masks whatever it is told of. */
const masking = (notes: Memory.Note[] = []) =>
  Keeper.create({
    notes: [...notes],
    keep: (note) => void notes.push(note),
    ask: async ({ outputs, way_back }) => ({
      token: "t",
      cuts: way_back ? outputs.map(({ ref, chars }) => ({ ref, chars, splices: [[0, chars, "[gone]"]] })) : [],
    }),
  })

test("on 2.x a mask changes only the result's text, and not opencode's own objects", async () => {
  const messages = (value: string) => [
    { id: "m1", role: "user", content: [{ type: "text", text: "Go" }] },
    { id: "m2", role: "assistant", content: [reasoning, { type: "tool-call", id: "c1", name: "read", input: {} }] },
    { role: "tool", content: [{ type: "tool-result", id: "c1", name: "read", result: { type: "text", value } }] },
  ]
  const stored = messages(OUTPUT)
  const tools = { tenure_recall: { description: "", input: {} } }
  const request = { system: [], messages: [...stored], tools } as unknown as Api.Request
  await masking().prepare(Current.history(Request.view(session, request), request))
  expect(JSON.stringify(request.messages)).toBe(JSON.stringify(messages("[gone]")))
  expect(stored).toEqual(messages(OUTPUT))
})

test.each(["allow", "deny"])(
  "on 1.x, for an agent whose rule for other tools is %s, only the result's text can change",
  async (action) => {
    const messages = (output: string) => [
      { info: { id: "m1", role: "user", agent: "explore" }, parts: [{ type: "text", text: "Go" }] },
      {
        info: { id: "m2", role: "assistant" },
        parts: [
          reasoning,
          { type: "tool", tool: "read", callID: "c1", state: { status: "completed", input: {}, output } },
        ],
      },
    ]
    const permission = [
      { permission: "*", pattern: "*", action },
      { permission: "read", pattern: "*", action: "allow" },
    ]
    const client = {
      app: { agents: async () => ({ data: [{ name: "explore", permission }] }) },
    } as unknown as ApiV1.Client
    const request = messages(OUTPUT) as unknown as ApiV1.Message[]
    await masking().prepare(await V1.create(client, console.error).history(RequestV1.view(session, request), request))
    expect(JSON.stringify(request)).toBe(JSON.stringify(messages(action === "allow" ? "[gone]" : OUTPUT)))
  },
)

test.each([
  ["is late", () => new Promise(() => {})],
  ["fails", () => Promise.reject(new Error("busy"))],
])("on 1.x a resumed session goes out as it did, when the list of agents %s", async (_, faulty) => {
  const notes: Memory.Note[] = []
  async function sent(agents: () => Promise<unknown>) {
    const part = { type: "tool", tool: "read", callID: "c1", state: { status: "completed", input: {}, output: OUTPUT } }
    const request = [
      { info: { id: "m1", role: "user", agent: "build" }, parts: [] },
      { info: { id: "m2", role: "assistant" }, parts: [part] },
    ] as unknown as ApiV1.Message[]
    const host = V1.create({ app: { agents } } as unknown as ApiV1.Client, () => {})
    await masking(notes).prepare(await host.history(RequestV1.view(session, request), request))
    return JSON.stringify(request)
  }
  const first = await sent(async () => ({ data: [{ name: "build", permission: [] }] }))
  expect(first).toContain("[gone]")
  expect(await sent(faulty)).toBe(first)
})

test("a note that a crash tore spoils neither the earlier nor the later ones", () => {
  const home = mkdtempSync(join(tmpdir(), "tenure-"))
  const ref = { host: "opencode", session: "../s1" }
  const open = () => NoteFile.open(home, ref, (error) => expect(error).toBeUndefined())
  open().keep({ at: 1 })
  appendFileSync(NoteFile.path(home, ref), '\r\n\n{"cuts":[{"ref')
  open().keep({ at: 2 })
  expect(open().notes).toEqual([{ at: 1 }, { at: 2 }])
  rmSync(home, { recursive: true })
})
