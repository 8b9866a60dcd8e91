export * as ConfigFile from "./config-file"
import { createHash } from "node:crypto"
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import { getNodeValue } from "jsonc-parser"
import { Entries } from "./entries"
import { Jsonc } from "./jsonc"

/** A JSON or JSONC file of the user's, in whose lists Tenure keeps entries. */
export interface Info {
  readonly path: string
  /** Tenure's home, where the receipt is kept. */
  readonly home: string
  readonly isOurs: Entries.IsOurs
}

/** What `remove` cannot read from the file itself. It holds none of the user's text, which may have keys in it. */
interface Receipt {
  readonly created?: boolean
  /** Added to a file of only blanks and comments, to hold the entries. */
  readonly root?: string
  readonly empties: Entries.Empties
}

const BOM = "\uFEFF"

const receiptPath = ({ home, path }: Info): string =>
  join(home, "receipts", `${createHash("sha256").update(path).digest("hex").slice(0, 16)}.json`)

function readReceipt(file: Info): Receipt {
  try {
    return { empties: {}, ...JSON.parse(readFileSync(receiptPath(file), "utf8")) }
  } catch {
    return { empties: {} }
  }
}

/** Runs `use` on the file's text; a missing file is an empty one. Any error comes to name the file. */
function withText<T>(path: string, use: (text: string, save: (text: string) => void) => T): T {
  try {
    const real = existsSync(path) ? realpathSync(path) : undefined
    const raw = real ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(real)) : ""
    const bom = raw.startsWith(BOM) ? BOM : ""
    return use(raw.slice(bom.length), (text) => {
      if (!real && lstatSync(path, { throwIfNoEntry: false }))
        throw new Error("it is a link to a file that is not there")
      if (!real) return Home.writePrivate(path, text)
      const { mode, nlink } = statSync(real)
      // A rename would part the file from its other names.
      if (nlink > 1) return writeFileSync(real, bom + text)
      accessSync(real, constants.W_OK)
      Home.writePrivate(real, bom + text)
      chmodSync(real, mode)
    })
  } catch (cause) {
    throw new Error(`${path} was left as it is: ${(cause as Error).message}`, { cause })
  }
}

/** The file's value; absent when there is none. */
export const read = (path: string): unknown =>
  withText(path, (text) => {
    const root = Jsonc.parse(text)
    return root && getNodeValue(root)
  })

/** Tenure's entries in the file. */
export const entries = (file: Info): Entries.Entry[] => withText(file.path, (text) => Entries.find(text, file.isOurs))

/** Makes `wanted` Tenure's entries in the file, and touches nothing else. Returns the path if the file changed. */
export function put(file: Info, wanted: readonly Entries.Entry[]): string[] {
  return withText(file.path, (original, save) => {
    const held = Entries.find(original, file.isOurs)
    if (held.length === wanted.length && wanted.every((entry) => Entries.includes(held, entry))) return []
    let receipt = held.length > 0 ? readReceipt(file) : { created: !existsSync(file.path), empties: {} }
    let text = Entries.remove(original, file.isOurs, receipt.empties)
    if (!Jsonc.parse(text)) {
      const eol = Jsonc.lineEnd(text)
      receipt = { ...receipt, root: `${/[^\n]$/.test(text) ? eol : ""}{}${eol}` }
      text += receipt.root
    }
    for (const entry of wanted) {
      const added = Entries.add(text, entry)
      text = added.text
      receipt = { ...receipt, empties: { ...receipt.empties, ...added.empties } }
    }
    Home.writePrivate(receiptPath(file), JSON.stringify(receipt))
    save(text)
    return [file.path]
  })
}

/** Undoes `put`, byte for byte, around whatever the user has changed since. Returns the path if the file changed. */
export function remove(file: Info): string[] {
  return withText(file.path, (original, save) => {
    const { created, root, empties } = readReceipt(file)
    const stripped = Entries.remove(original, file.isOurs, empties)
    if (stripped === original) return []
    const text = root && stripped.endsWith(root) ? stripped.slice(0, -root.length) : stripped
    if (created && text === "") rmSync(file.path)
    else save(text)
    rmSync(receiptPath(file), { force: true })
    return [file.path]
  })
}
