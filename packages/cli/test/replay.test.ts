import { expect, test } from "bun:test"
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { users } from "./user"

const user = users()

const recorded = (id: string, commands: string[]) =>
  JSON.stringify({
    id,
    source: "sample",
    repo: "shop",
    prompt_chars: 100,
    steps: commands.map((input) => ({
      text_chars: 10,
      usage: null,
      calls: [{ tool: "shell", name: "bash", input, output: `output of ${input}`, exit: 0, error: null }],
    })),
  })
const STUCK = recorded("stuck", ["pwd", "ls", "ls", "ls", "ls"])
const HEALTHY = recorded("healthy", ["pwd", "ls", "cat a"])

test("replay reads plain and packed runs in order, and leaves no state", async () => {
  const { run, json, project, home } = user()
  writeFileSync(join(project, "a.jsonl"), `\uFEFF${STUCK}\r\n\r\n`)
  writeFileSync(join(project, "b.JSONL.GZ"), Bun.gzipSync(HEALTHY))
  expect(await json(["replay", "a.jsonl", "b.JSONL.GZ"])).toMatchObject([
    { id: "stuck", flagged_at: 3, edits: [], facts: [] },
    { id: "healthy", flagged_at: null },
  ])
  expect((await run(["replay", "a.jsonl"])).out).toMatch(/stuck +5 +0 +0 +3 +"ls" gave the same result 3 times/)
  expect(existsSync(home)).toBe(false)
})

test("replay names the file and the line that it cannot read", async () => {
  const { run, project } = user()
  writeFileSync(join(project, "torn.jsonl"), `${HEALTHY}\n${STUCK.slice(0, 50)}`)
  writeFileSync(join(project, "torn.jsonl.gz"), Bun.gzipSync(HEALTHY).slice(0, 60))
  const causes = {
    "torn.jsonl": "torn.jsonl, line 2",
    "torn.jsonl.gz": "Cannot read torn.jsonl.gz",
    "none.jsonl": "Cannot read none.jsonl",
  }
  for (const [file, cause] of Object.entries(causes))
    expect(await run(["replay", file, "--json"])).toMatchObject({
      code: 1,
      out: "",
      err: expect.stringContaining(cause),
    })
})
