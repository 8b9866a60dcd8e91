export * as Genre from "./genre"

/**
 * What an output is, which decides what may be cut from it.
 * - `file`: lines of files, a search's hits and diffs included. What the agent has not seen stays.
 * - `view`: the same from a host's own tool, which numbers lines unasked and edits by text.
 * - `log`: what a program printed as it worked.
 * - `listing`: names of files.
 * - `text`: anything else, such as a web page or an MCP tool's answer. Only repeats are cut.
 */
export type Info = "file" | "view" | "log" | "listing" | "text"

export function holdsFileLines(genre: Info | undefined): boolean {
  return genre === "file" || genre === "view"
}
