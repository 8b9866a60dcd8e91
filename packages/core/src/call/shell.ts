// oxlint-disable-next-line typescript/triple-slash-reference -- other packages check this file too, and need the declaration
/// <reference path="./wasm.d.ts" />
export * as Shell from "./shell"
import grammar from "tree-sitter-bash/tree-sitter-bash.wasm" with { type: "file" }
import { Language, type Node, Parser } from "web-tree-sitter"
import runtime from "web-tree-sitter/web-tree-sitter.wasm" with { type: "file" }

export interface Word {
  /** As it was written, quotes and all. */
  readonly text: string
  /** Without its quotes. Variables and substitutions are left as written. */
  readonly value: string
}

/** One simple command. A bare `A=1` or an `export A=1` has variables and no program. */
export interface Command {
  /** The variables that it sets, each as `NAME=value`. */
  readonly variables: ReadonlyArray<Word>
  /** The program, then its arguments. */
  readonly words: ReadonlyArray<Word>
  /** The files that its output is sent to. */
  readonly writes: ReadonlyArray<string>
  /** It reads the output of the command before it. */
  readonly piped: boolean
  /** It stands inside a `$(...)` or a `<(...)`. */
  readonly nested: boolean
  readonly heredoc?: string
}

export interface Script {
  /** In the order they were written, through lists, pipes, loops and substitutions. */
  readonly commands: ReadonlyArray<Command>
  /** False when the text was too long or was not all valid shell; the commands may then be incomplete. */
  readonly complete: boolean
}

export const MAX_SCRIPT_CHARS = 100_000

await Parser.init({ wasmBinary: await Bun.file(runtime).bytes() })
const parser = new Parser().setLanguage(await Language.load(await Bun.file(grammar).bytes()))

interface Place {
  readonly node: Node
  readonly redirects: ReadonlyArray<Node>
  readonly piped: boolean
  readonly nested: boolean
}

/** Reads a command line. Nothing in it is run or expanded. */
export function parse(text: string): Script {
  const tree = parser.parse(text.slice(0, MAX_SCRIPT_CHARS))
  if (!tree) return { commands: [], complete: false }
  try {
    const commands: Command[] = []
    const places: Place[] = [{ node: tree.rootNode, redirects: [], piped: false, nested: false }]
    for (let place = places.pop(); place; place = places.pop()) {
      const command = commandAt(place)
      if (command) commands.push(command)
      for (const inner of within(place).toReversed()) places.push(inner)
    }
    return { commands, complete: !tree.rootNode.hasError && text.length <= MAX_SCRIPT_CHARS }
  } finally {
    tree.delete()
  }
}

/** The program's name without its folder, or "" when the command only sets variables. */
export function program(command: Command): string {
  return command.words[0]?.value.split(/[/\\]/).at(-1) ?? ""
}

function within({ node, redirects, piped, nested }: Place): Place[] {
  const children = node.namedChildren
  const type = node.type
  if (type === "redirected_statement") {
    const own = [...children.filter(isRedirect), ...redirects]
    return children.map((child) => ({ node: child, redirects: isRedirect(child) ? [] : own, piped, nested }))
  }
  const isSequence = type === "list" || type === "pipeline"
  return children.map((child, index) => ({
    node: child,
    // The grammar hangs the redirect of `a && b > f` on the whole list, but it is b's.
    redirects: !isSimple(type) && (!isSequence || index === children.length - 1) ? redirects : [],
    piped: (type === "pipeline" && child.previousSibling !== null) || (piped && index === 0 && !isSimple(type)),
    nested: nested || type === "command_substitution" || type === "process_substitution",
  }))
}

function commandAt({ node, redirects, piped, nested }: Place): Command | undefined {
  const isBareVariable = node.type === "variable_assignment" && !isSimple(node.parent?.type ?? "")
  if (!isSimple(node.type) && !isBareVariable) return undefined
  const children = isBareVariable ? [node] : node.namedChildren
  const all = [...children.filter(isRedirect), ...redirects].flatMap((redirect) => [
    redirect,
    ...redirect.namedChildren.filter(isRedirect),
  ])
  const files = all.filter((redirect) => redirect.type === "file_redirect")
  const own = node.type === "command" ? children.filter((child) => !isVariable(child) && !isRedirect(child)) : []
  // The grammar takes the arguments after a redirect, as in `a 2>f b`, for more of its destinations.
  const late = files.flatMap((file) => file.childrenForFieldName("destination").slice(1))
  const heredoc = all.find((redirect) => redirect.type === "heredoc_redirect")
  return {
    variables: children.filter(isVariable).map(toWord),
    words: [...own, ...late].map(toWord),
    writes: files.flatMap(writtenFile),
    piped,
    nested,
    heredoc: heredoc && (heredoc.namedChildren.find((child) => child.type === "heredoc_body")?.text ?? ""),
  }
}

function writtenFile(redirect: Node): string[] {
  const destination = redirect.childForFieldName("destination")
  const writes = redirect.children.some((child) => /^&?>[>|]?$/.test(child.type))
  return writes && destination && destination.text !== "/dev/null" ? [unquote(destination)] : []
}

function isSimple(type: string): boolean {
  return type === "command" || type === "declaration_command"
}

function isVariable(node: Node): boolean {
  return node.type === "variable_assignment"
}

function isRedirect(node: Node): boolean {
  return node.type.endsWith("_redirect")
}

function toWord(node: Node): Word {
  return { text: node.text, value: unquote(node) }
}

function unquote(node: Node): string {
  switch (node.type) {
    case "raw_string":
      return node.text.slice(1, -1)
    case "string":
      return node.text.slice(1, -1).replaceAll(/\\(["\\$`])/g, "$1")
    case "word":
      // Nobody escapes a letter, so a backslash before one is part of a Windows path.
      return node.text.replaceAll(/\\([^\w.])/g, "$1")
    case "command_name":
    case "concatenation":
    case "variable_assignment":
      return node.children.map(unquote).join("")
    default:
      return node.text
  }
}
