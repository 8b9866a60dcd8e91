export * as SideWords from "./side-words"

// What side calls say alike on every host. It imports nothing, so that a shim can use it.

export const SYSTEM = "Answer the message in plain text. You have no tools."
export const CALLED_A_TOOL = "It asked for a tool, and a side call has none."
