export * as Offer from "./offer"

/** Whether a call of `tool` is a use of what is offered as `name`: the tool itself, or its MCP server. */
export function covers(name: string, tool: string): boolean {
  return tool === name || tool.startsWith(`${name}_`)
}
