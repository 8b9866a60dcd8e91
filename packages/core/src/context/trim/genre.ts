export * as Genre from "./genre"

/**
 * What an output is, which decides what may be cut from it.
 * - `file`: lines of files, a search's hits and diffs included. What the agent has not seen stays.
 * - `log`: what a program printed as it worked.
 * - `listing`: names of files.
 * - `text`: anything else, such as a web page or an MCP tool's answer. Only repeats are cut.
 */
export type Info = "file" | "log" | "listing" | "text"
