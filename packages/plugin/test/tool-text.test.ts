import { expect, test } from "bun:test"
import { ToolText } from "../src/context/tool-text"

const tracker = `- my-tracker (40 tools, 1 shown)\n  - tools["my-tracker"].find({\n  /** Which one */\n  id: string,\n}): Promise<unknown>`
const wiki = "- wiki (1 tool) // Pages\n  - tools.wiki.read(): Promise<unknown>"
const head =
  "# Code Mode\n\nThe catalog is partial.\n\n- search({\n  query: string,\n})\n\n## Code Mode tools (call only inside `execute`)\n"
const catalog = `${head}\n${tracker}\n${wiki}`
const server = (name: string) => `  <server name="${name}">\n    Be brief.\n  </server>\n`
const servers = (...names: string[]) => `<mcp_instructions>\n${names.map(server).join("")}</mcp_instructions>\n`
const skills = (id: string) =>
  `Skills provide specialized instructions for tasks.\nUse the skill tool.\n<available_skills>\n  <skill>\n    <id>${id}</id>\n  </skill>\n</available_skills>`
const RULES = "Instructions from AGENTS.md\n- wiki (2 tools) is how we count\n"

const without = (text: string, ...names: string[]) => ToolText.without(text, new Set(names))

test("a catalog tells its namespaces, and the user's own text tells none", () => {
  expect([...ToolText.namespaces(`${catalog}\n\n${RULES}`)]).toEqual([
    ["my-tracker", tracker.length],
    ["wiki", wiki.length],
  ])
  expect(ToolText.namespaces(RULES).size).toBe(0)
})

test("only the text of what is hidden goes", () => {
  const system = `${catalog}\n\n${servers("my-tracker", "wiki")}${skills("report")}\n\n${RULES}`
  expect(without(system, "webfetch")).toBe(system)
  expect(without(system, "wiki")).toBe(`${head}\n${tracker}\n\n${servers("my-tracker")}${skills("report")}\n\n${RULES}`)
  expect(without(system, "execute", "wiki", "my-tracker", "skill")).toBe(RULES)
})

test("an update that is only about hidden tools goes whole", () => {
  const update = "The Code Mode tool catalog has changed.\n\nNew tool namespaces are available: `wiki` (3 tools)."
  expect([without(update, "wiki"), without(update, "my-tracker")]).toEqual(["", update])
  expect(without(`New MCP server instructions are available:\n${server("wiki.site")}`, "wiki_site")).toBe("")
})

test("the user's own skills are told from opencode's", () => {
  expect([skills("report"), skills("release")].map(ToolText.hasOwnSkills)).toEqual([false, true])
})
