import { Pagination } from "@mantine/core"
import { type ReactNode, useState } from "react"

interface Props<Item> {
  readonly items: readonly Item[]
  readonly size: number
  readonly children: (page: readonly Item[]) => ReactNode
}

export function Paged<Item>({ items, size, children }: Props<Item>): ReactNode {
  const [wanted, setWanted] = useState(1)
  const total = Math.ceil(items.length / size)
  const page = Math.max(1, Math.min(wanted, total))
  return (
    <>
      {children(items.slice((page - 1) * size, page * size))}
      <Pagination
        {...{ total, value: page, onChange: setWanted }}
        hideWithOnePage
        size="sm"
        mt="sm"
        getControlProps={(control) => ({ "aria-label": `${control} page` })}
      />
    </>
  )
}
