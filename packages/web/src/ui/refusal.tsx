import { Text } from "@mantine/core"
import type { ReactNode } from "react"
import { Queries } from "../service/queries"

/** Why a change was not made. */
export const Refusal = ({ error }: { readonly error: Error | null }): ReactNode =>
  error && (
    <Text role="alert" size="xs" c="var(--bad)" mt={4}>
      {Queries.explain(error)}
    </Text>
  )
