export * as Entries from "./entries"
import { isDeepStrictEqual } from "node:util"
import { getNodePath, getNodeValue, type Node } from "jsonc-parser"
import { Jsonc } from "./jsonc"

/** An item of the list at `path`, such as `["hooks", "Stop"]`. */
export interface Entry {
  readonly path: readonly string[]
  readonly value: unknown
}

/** Tells Tenure's entries, of any version, from the user's. It is asked of every list item in the file. */
export type IsOurs = (entry: Entry) => boolean

/** The lists and objects that were empty before Tenure wrote into them, by path, each with the blanks it held. */
export type Empties = Readonly<Record<string, string>>

const keyOf = (node: Node): string => JSON.stringify(getNodePath(node))
const entryOf = (item: Node): Entry => ({
  path: getNodePath(item.parent!).map(String),
  // The library's objects have no prototype, and so equal no others.
  value: JSON.parse(JSON.stringify(getNodeValue(item))),
})

function items(node: Node | undefined, matches: IsOurs): Node[] {
  return (node?.children ?? []).flatMap((child) =>
    node?.type === "array" && matches(entryOf(child)) ? [child] : items(child, matches),
  )
}

export const find = (text: string, isOurs: IsOurs): Entry[] => items(Jsonc.parse(text), isOurs).map(entryOf)

/** Adds the entry, and whichever objects and list on its path are missing. */
export function add(text: string, { path, value }: Entry): { readonly text: string; readonly empties: Empties } {
  let node = Jsonc.parse(text)!
  let depth = 0
  for (; ; depth++) {
    const wanted = depth < path.length ? "object" : "array"
    if (node.type !== wanted)
      throw new Error(`${depth ? `"${path.slice(0, depth).join(".")}"` : "its top level"} is not an ${wanted}`)
    const next = depth < path.length && Jsonc.child(node, path[depth]!)
    if (!next) break
    node = next
  }
  const [key, ...below] = path.slice(depth)
  const nested = key === undefined ? value : below.reduceRight<unknown>((inner, name) => ({ [name]: inner }), [value])
  const inner = Jsonc.inside(text, node)
  return { text: Jsonc.append(text, node, nested, key), empties: inner.trim() ? {} : { [keyOf(node)]: inner } }
}

/** Takes out the entries that match, and each list or object that only they had brought. */
export function remove(text: string, matches: IsOurs, empties: Empties): string {
  let node = items(Jsonc.parse(text), matches).at(-1)
  if (!node) return text
  for (;;) {
    const container: Node = node.parent!
    const without = Jsonc.remove(text, node)
    const shrunk = { ...container, length: container.length - (text.length - without.length) }
    if (Jsonc.inside(without, shrunk).trim()) return remove(without, matches, empties)
    const blanks = empties[keyOf(container)]
    if (blanks !== undefined || container.parent?.type !== "property")
      return remove(Jsonc.replaceInside(without, shrunk, blanks ?? ""), matches, empties)
    node = container.parent
  }
}

export const includes = (entries: readonly Entry[], entry: Entry): boolean =>
  entries.some((other) => isDeepStrictEqual(JSON.parse(JSON.stringify(other)), JSON.parse(JSON.stringify(entry))))
