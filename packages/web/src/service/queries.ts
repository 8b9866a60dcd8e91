export * as Queries from "./queries"
import {
  keepPreviousData,
  QueryCache,
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query"
import type { Client } from "@tenure/client"
import { type CallOptions, ServiceError } from "@tenure/client/transport"
import type { Report } from "@tenure/schema/report"
import type { Status } from "@tenure/schema/status"
import { Access } from "./access"

const STATUS_EVERY_MS = 2000
const REFRESH_EVERY_MS = 30_000

/** The browser may call itself offline while the service on loopback answers. */
const networkMode = "always"

export const cache = new QueryClient({
  defaultOptions: { queries: { networkMode, retry: false, staleTime: STATUS_EVERY_MS }, mutations: { networkMode } },
  queryCache: new QueryCache({
    onError: (error) => {
      if (error instanceof ServiceError && error.status === 401)
        Access.signOut("The service no longer accepts this browser's token.")
    },
  }),
})
Access.subscribe(() => cache.clear())

export const refresh = (): Promise<void> =>
  cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "status" })

export const explain = (error: Error): string =>
  error instanceof ServiceError ? error.message : "The service does not answer."

/** A team's service keeps some things for its admins. */
const isForbidden = (error: unknown): boolean => error instanceof ServiceError && error.status === 403

/** The answer, or nothing when this token's role may not have it. */
export const ifAllowed = <A>(asked: Promise<A>): Promise<A | null> =>
  asked.catch((error: unknown) => (isForbidden(error) ? null : Promise.reject(error)))

export interface Options {
  readonly everyMs?: number | false
  /** Shows the last answer while that to a new key is on its way. */
  readonly steady?: boolean
}

/** Asks now, and again from time to time while the tab is in view. */
export function useAnswer<A>(
  queryKey: readonly unknown[],
  ask: (client: Client, call: CallOptions) => Promise<A>,
  { everyMs = REFRESH_EVERY_MS, steady = false }: Options = {},
): UseQueryResult<A> {
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => ask(Access.client(), { signal }),
    refetchInterval: everyMs,
    placeholderData: steady ? keepPreviousData : undefined,
  })
}

export const useChange = <Input>(
  change: (client: Client, input: Input) => Promise<unknown>,
): UseMutationResult<unknown, Error, Input> =>
  useMutation({ mutationFn: (input: Input) => change(Access.client(), input), onSuccess: refresh })

/** A service that hangs must count as down, too. */
const STATUS_LIMIT_MS = 15_000

export const useStatus = (): UseQueryResult<Status.Info | null> =>
  useAnswer(
    ["status"],
    (client) => ifAllowed(client.service.status({ signal: AbortSignal.timeout(STATUS_LIMIT_MS) })),
    {
      everyMs: STATUS_EVERY_MS,
    },
  )

export const useReport = (query: Report.Query, everyMs?: false): UseQueryResult<Report.Info> =>
  useAnswer(["report", query], (client, call) => client.report.get(query, call), { steady: true, everyMs })
