export * as ToolText from "./tool-text"

// The text in opencode's system prompt, and in its later system updates, that only describes a tool.

/** Each namespace of the Code Mode catalog starts with a line like `- github (40 tools)`. */
const NAMESPACE = /^- (\S+) \(\d+ tools?[^\n]*(?:\n[^\n-][^\n]*)*/gm
const CATALOG = /^# Code Mode\n[^]{0,4000}?\n## Code Mode tools[^\n]*\n(?:\n[^\n]+)*\n{0,2}/m
const CATALOG_UPDATE = /^The Code Mode tool catalog has changed\./
const NEW_TOOL = /^ {2}- tools(?:\.([\w$]+)|\["([^"]+)"\])/gm
const EXECUTE_ADVICE = /^When you create a worktree [^\n]*`execute`[^\n]*/m
const SKILLS =
  /^Skills provide specialized instructions[^\n]*\n(?:[^\n]+\n){1,3}<available_skills>\n(?: [^\n]*\n)*<\/available_skills>\n{0,2}/m
const SKILL_NAME = /<skill>\s*<(?:id|name)>([^<]*)</g
const SERVER = /^ {2}<server name="([^"]+)">\n(?: {4}[^\n]*\n)* {2}<\/server>\n?/gm
const NO_SERVERS =
  /(?:^[^\n]*MCP server instructions[^\n]*\n?)?(?:<mcp_instructions>\n<\/mcp_instructions>\n?|(?![^]))/m

export const EXECUTE = "execute"
export const SKILL = "skill"
const BUILT_IN_SKILLS = new Set(["opencode", "report", "customize-opencode"])

/** How opencode spells an MCP server's name in the names of its tools. */
export const serverName = (name: string): string => name.replaceAll(/[^\w-]/g, "_")

/** The length of each namespace that the text tells of. */
export function namespaces(text: string): Map<string, number> {
  const catalog = CATALOG.exec(text)?.[0]
  if (catalog) return new Map(Array.from(catalog.matchAll(NAMESPACE), ([block, name]) => [name!, block.length]))
  if (!CATALOG_UPDATE.test(text)) return new Map()
  const listed = Array.from(text.matchAll(NEW_TOOL), (match) => match[1] ?? match[2]!)
  const counted = Array.from(text.matchAll(/`([^`]+)` \(\d+ tools\)/g), (match) => match[1]!)
  const names = new Set([...listed, ...counted])
  return new Map(Array.from(names, (name) => [name, Math.round(text.length / names.size)]))
}

/** The user's own skills are instructions, which the agent has to know of in order to follow them. */
export function hasOwnSkills(text: string): boolean {
  return text.includes("<skill>") && [...text.matchAll(SKILL_NAME)].some(([, name]) => !BUILT_IN_SKILLS.has(name!))
}

/** The text without what it says of hidden tools. */
export function without(text: string, hidden: ReadonlySet<string>): string {
  if (CATALOG_UPDATE.test(text)) {
    const told = [...namespaces(text).keys()]
    if (hidden.has(EXECUTE) || (told.length > 0 && told.every((name) => hidden.has(name)))) return ""
  }
  const unlisted = (block: string, name: string): string => (hidden.has(serverName(name)) ? "" : block)
  let rest = text.replace(CATALOG, (catalog) =>
    hidden.has(EXECUTE) ? "" : catalog.replace(new RegExp(`\\n${NAMESPACE.source}`, "gm"), unlisted),
  )
  if (hidden.has(EXECUTE) || hidden.has("opencode")) rest = rest.replace(EXECUTE_ADVICE, "")
  if (hidden.has(SKILL)) rest = rest.replace(SKILLS, "")
  const fewerServers = rest.replace(SERVER, unlisted)
  return fewerServers === rest || fewerServers.includes("<server name=")
    ? fewerServers
    : fewerServers.replace(NO_SERVERS, "")
}
