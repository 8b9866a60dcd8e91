export * as Marker from "./marker"

/** The one tool that Tenure gives the agent. */
export const RECALL_TOOL = "tenure_recall"

export function trimmed(ref: string): string {
  return `[trimmed; ${RECALL_TOOL} ${ref}]`
}

export function masked(ref: string, outlined: boolean): string {
  return `[old output${outlined ? ", cut to an outline and the names in it" : " left out"}; ${RECALL_TOOL} ${ref}]`
}

export const RECALL_DESCRIPTION = "Gets back a trimmed or left-out tool output in full, or a hidden tool."
export const RECALL_ARGUMENT = {
  type: "string",
  description: "The ID in the output's marker, or the tool's name",
} as const
/** About what the recall tool's definition adds to a request. */
export const RECALL_TOOL_CHARS = 350

/** The one line that tells the agent what is hidden. */
export function hidden(names: ReadonlyArray<string>): string {
  if (names.length === 0) return ""
  return `Hidden until needed: ${names.join(", ")}. To use one of these tools or MCP servers, first call ${RECALL_TOOL} with its name.`
}

/** What a call of the recall tool asks for. A model may copy the whole marker. */
export function idIn(input: unknown): string {
  const id = (input as { readonly id?: unknown } | null | undefined)?.id
  return typeof id === "string" ? (/([\w.-]+)\W{0,4}$/.exec(id.trim().slice(-300))?.[1] ?? "") : ""
}

/** How the name of a file that holds an output's original starts. */
export const ORIGINAL_PREFIX = "tenure-original-"

/** For a host with no recall tool. */
export function filed(path: string): string {
  return `[trimmed; all of it is in ${path}]`
}
