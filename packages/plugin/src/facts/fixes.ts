export * as Fixes from "./fixes"
import { Scrub } from "@tenure/rules/scrub"
import type { Fact } from "@tenure/schema/fact"
import { Api } from "../current/api"
import type { Feature } from "../feature"
import { Reporter } from "../reporter"

interface Ended extends Pick<Api.Call, "sessionID" | "tool" | "input"> {
  readonly output: () => string
  readonly metadata: Api.Output["metadata"]
}

/** The fix goes into the stored result as the call ends, so no later request has to put it there again. */
export const feature: Feature.Create = ({ host, find, origin, plans, safely }) => {
  async function fixFor({ sessionID, tool, input, output, metadata }: Ended): Promise<string | undefined> {
    const session = find(sessionID)
    const exit = Reporter.exitOf(metadata)
    // Only a command has an exit code, and only a pipe commonly hides a failure behind 0.
    if (!session || exit === undefined || (exit === 0 && !JSON.stringify(input).includes("|"))) return undefined
    const call = {
      ...origin(session),
      tool,
      input: Scrub.input(input as Fact.Call["input"]),
      output: Scrub.text(output()),
      exit,
    }
    return (await plans.quickly((client, signal) => client.fact.fix(call, { signal })))?.fix
  }

  async function after(call: Api.ToolHooks["execute.after"]): Promise<void> {
    const { content = [], metadata } = call.result ?? {}
    const fix = await fixFor({ ...call, metadata, output: () => Api.textOf(content) })
    if (!fix) return
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
    Object.assign(call, { result: { ...call.result, content: [...parts, { type: "text", text: `\n${fix}` }] } })
  }

  if (host.line === "2.x") return { setup: () => host.context.tool.hook("execute.after", safely(after)) }
  return {
    hooksV1: {
      async "tool.execute.after"({ sessionID, tool, args }, result) {
        // The result of an MCP tool has another shape.
        if (typeof result?.output !== "string") return
        const fix = await fixFor({
          sessionID,
          tool,
          input: args,
          metadata: result.metadata,
          output: () => result.output!,
        })
        if (fix) result.output += `\n${fix}`
      },
    },
  }
}
