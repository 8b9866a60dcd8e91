export * as Csv from "./csv"
import { Text } from "./text"

export type Cell = string | number | undefined

/** A spreadsheet takes a text that starts so for a formula. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/

function cell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "")
  const text = Text.inert(FORMULA.test(value) ? `'${value}` : value)
  // Where a semicolon parts the cells, one without quotes could start a formula too.
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

export const render = (rows: readonly (readonly Cell[])[]): string =>
  rows.map((row) => `${row.map(cell).join(",")}\n`).join("")
