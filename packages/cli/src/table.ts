export * as Table from "./table"
import { Text } from "./text"

export interface Column<Row> {
  readonly title: string
  readonly cell: (row: Row) => string
  /** For numbers. */
  readonly right?: boolean
}

export function render<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string[] {
  const grid = [
    columns.map(({ title }) => title.toUpperCase()),
    ...rows.map((row) => columns.map(({ cell }) => Text.inert(cell(row)))),
  ]
  const widths = columns.map((_, index) =>
    grid.reduce((widest, cells) => Math.max(widest, Bun.stringWidth(cells[index]!)), 0),
  )
  const pad = (cell: string, index: number): string => {
    const space = " ".repeat(widths[index]! - Bun.stringWidth(cell))
    return columns[index]!.right ? space + cell : cell + space
  }
  return grid.map((cells) => cells.map(pad).join("  ").trimEnd())
}
