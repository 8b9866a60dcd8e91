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

/** Asks again for all that is on the screen, but for what is asked for already or is dear. */
export const refresh = (): Promise<void> =>
  cache.invalidateQueries(
    { predicate: ({ meta, state }) => !meta?.dear || state.error !== null },
    { cancelRefetch: false },
  )

export const explain = (error: Error): string =>
  error instanceof ServiceError ? error.message : "The service does not answer."

/** A team's service keeps some things for its admins. */
const isForbidden = (error: unknown): boolean => error instanceof ServiceError && error.status === 403

/** The answer, or nothing when this token's role may not have it. */
export const ifAllowed = <A>(asked: Promise<A>): Promise<A | null> =>
  asked.catch((error: unknown) => (isForbidden(error) ? null : Promise.reject(error)))

export interface Options {
  readonly everyMs?: number
  /** It is much work for the service, so it is asked for only when its view opens. */
  readonly dear?: boolean
  /** Shows the last answer while that to a new key is on its way. */
  readonly steady?: boolean
}

/** Asks now, and again from time to time while the tab is in view. */
export function useAnswer<A>(
  queryKey: readonly unknown[],
  ask: (client: Client, call: CallOptions) => Promise<A>,
  { everyMs = REFRESH_EVERY_MS, steady = false, dear = false }: Options = {},
): UseQueryResult<A> {
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => ask(Access.client(), { signal }),
    refetchInterval: !dear && everyMs,
    refetchOnWindowFocus: !dear,
    meta: { dear },
    placeholderData: steady ? keepPreviousData : undefined,
  })
}

export const useChange = <Input>(
  change: (client: Client, input: Input) => Promise<unknown>,
): UseMutationResult<unknown, Error, Input> =>
  useMutation({
    mutationFn: (input: Input) => change(Access.client(), input),
    onSuccess: () => cache.invalidateQueries(),
  })

/** A service that hangs must count as down, too. */
const STATUS_LIMIT_MS = 15_000

export const useStatus = (): UseQueryResult<Status.Info> =>
  useAnswer(["status"], (client) => client.service.status({ signal: AbortSignal.timeout(STATUS_LIMIT_MS) }), {
    everyMs: STATUS_EVERY_MS,
  })

export const useReport = (query: Report.Query): UseQueryResult<Report.Info> =>
  useAnswer(["report", query], (client, call) => client.report.get(query, call), {
    steady: true,
    dear: query.sort === "cost",
  })
