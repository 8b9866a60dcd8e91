// Made-up transcripts in Claude Code's format: a line for each block of an answer, and each result stored twice.
export * as ClaudeHistory from "./claude-history"
import { randomUUID } from "node:crypto"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"

const PROJECTS = 20
const YEAR_MS = 365 * 86_400_000
const STEP_MS = 20_000
const MODELS = ["claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001", "claude-opus-4-5-20251101"]
/** The lengths of tool outputs in turn. Their mean, 1,300 characters, is that of recorded runs. */
const OUTPUT_CHARS = [80, 300, 150, 2400, 600, 5200, 40, 1630]
const CODE = Array.from(
  { length: 5000 },
  (_, line) =>
    `${line}\t  const item${line} = await load("${Bun.hash(String(line)).toString(36)}", { retries: ${line % 7} })`,
).join("\n")

function transcript(cwd: string, sessionId: string, model: string, start: number, steps: number): string {
  const lines: string[] = []
  let parentUuid: string | null = null
  const add = (step: number, fields: object): void => {
    const uuid = randomUUID()
    const timestamp = new Date(start + step * STEP_MS).toISOString()
    const common = { userType: "external", entrypoint: "cli", cwd, sessionId, version: "2.1.90", gitBranch: "main" }
    lines.push(JSON.stringify({ parentUuid, isSidechain: false, ...fields, uuid, timestamp, ...common }))
    parentUuid = uuid
  }
  add(0, { type: "user", message: { role: "user", content: "Fix the failing test" } })
  for (let step = 0; step < steps; step++) {
    const key = randomUUID().replaceAll("-", "").slice(0, 24)
    const from = (start + step * 7919) % (CODE.length - 6000)
    const output = CODE.slice(from, from + OUTPUT_CHARS[step % OUTPUT_CHARS.length]!)
    const written = step === 0 ? 15_000 : 600
    const answer = (block: object, output_tokens: number): void => {
      const usage = {
        input_tokens: 4,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: step === 0 ? 0 : 14_400 + step * 600,
        cache_creation: { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 },
        output_tokens,
        service_tier: "standard",
      }
      const message = {
        model,
        id: `msg_${key}`,
        type: "message",
        role: "assistant",
        content: [block],
        stop_reason: null,
        usage,
      }
      add(step, { message, requestId: `req_${key}`, type: "assistant" })
    }
    answer({ type: "text", text: CODE.slice(from, from + 400) }, 3)
    answer({ type: "tool_use", id: `toolu_${key}`, name: "Bash", input: { command: `cat src/part-${from}.ts` } }, 180)
    const content = [{ type: "tool_result", tool_use_id: `toolu_${key}`, content: output, is_error: false }]
    add(step, { type: "user", message: { role: "user", content }, toolUseResult: { stdout: output, stderr: "" } })
  }
  return `${lines.join("\n")}\n`
}

/** Writes sessions, spread over the last year, up to about this many bytes. */
export function write(home: string, bytes: number, steps: number): { sessions: number; bytes: number } {
  const sessions = Math.ceil(bytes / transcript(join(home, "project-0"), randomUUID(), MODELS[0]!, 0, steps).length)
  const first = Date.now() - YEAR_MS - steps * STEP_MS
  let written = 0
  for (let index = 0; index < sessions; index++) {
    const [name, id] = [`project-${index % PROJECTS}`, randomUUID()]
    const folder = join(home, ".claude", "projects", name)
    const start = first + Math.floor((YEAR_MS * index) / sessions)
    const text = transcript(join(home, name), id, MODELS[index % MODELS.length]!, start, steps)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `${id}.jsonl`), text)
    written += text.length
  }
  return { sessions, bytes: written }
}
