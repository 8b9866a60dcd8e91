import { Table } from "@mantine/core"
import type { ReactNode } from "react"

export interface Column<Row> {
  readonly title: string
  readonly cell: (row: Row) => ReactNode
  /** `wide` is the only kind that wraps. */
  readonly kind?: "number" | "wide"
}

interface Props<Row> {
  readonly label: string
  readonly rows: readonly Row[]
  readonly keyOf: (row: Row) => string
  readonly columns: readonly Column<Row>[]
}

export function Grid<Row>({ label, rows, keyOf, columns }: Props<Row>): ReactNode {
  return (
    <div className="scroll" role="group" aria-label={label} tabIndex={0}>
      <Table verticalSpacing={8} borderColor="var(--line)">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, kind }) => (
              <Table.Th key={title} className={kind}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map(({ title, kind, cell }) => (
                <Table.Td key={title} className={kind} style={kind ? undefined : { whiteSpace: "nowrap" }}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  )
}
