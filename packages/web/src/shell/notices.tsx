import { Alert } from "@mantine/core"
import { usePrevious } from "@mantine/hooks"
import { ExclamationTriangleIcon } from "@radix-ui/react-icons"
import { ServiceError } from "@tenure/client/transport"
import { type ReactNode, useEffect } from "react"
import { Queries } from "../service/queries"
import { Departed } from "../session/departed"
import { Prose } from "../ui/prose"

export function Notices(): ReactNode {
  const { data, error, errorUpdatedAt, dataUpdatedAt } = Queries.useStatus()
  // The error itself is cleared for the length of each new try, when there has been no answer yet.
  const down = errorUpdatedAt > dataUpdatedAt
  const live = data?.live.map(Departed.keyOf).sort().join()
  const seen = down ? "down" : live
  const before = usePrevious(seen)
  // The service's return, a new session and a hand-over all change what the other views show.
  useEffect(() => {
    if (!down && before !== undefined && before !== seen) void Queries.refresh()
  }, [down, before, seen])

  if (down)
    return (
      <Alert color="red" title="The service does not answer" icon={<ExclamationTriangleIcon />}>
        {error instanceof ServiceError && `${error.message} `}
        What you see may be out of date. <code>tenure dashboard</code> starts the service, and this page then goes on by
        itself.
      </Alert>
    )
  return data?.problems.map((problem) => (
    <Alert key={problem} color="yellow" icon={<ExclamationTriangleIcon />}>
      <Prose text={problem} />
    </Alert>
  ))
}
