import { Anchor, Box, Skeleton } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import type { ReactNode } from "react"
import { Queries } from "../service/queries"
import { Empty } from "./empty"
import { Prose } from "./prose"

interface Props<A> {
  readonly query: UseQueryResult<A>
  readonly height?: number
  readonly children: (answer: A) => ReactNode
}

/** An answer once it is there. One that a new question has outdated is dimmed, and never outlives a failure. */
export function Loaded<A>({ query, height = 160, children }: Props<A>): ReactNode {
  if (query.data !== undefined)
    return (
      <Box aria-busy={query.isPlaceholderData} opacity={query.isPlaceholderData ? 0.5 : undefined}>
        {children(query.data)}
      </Box>
    )
  if (!query.error) return <Skeleton aria-busy height={height} radius="md" />
  return (
    <Empty title="This could not be loaded">
      <Prose text={Queries.explain(query.error)} />{" "}
      <Anchor component="button" inherit underline="always" onClick={() => void query.refetch()}>
        Try again
      </Anchor>
    </Empty>
  )
}
