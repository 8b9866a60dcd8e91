export * as Settlement from "./settlement"
import type { HandoverEvent } from "@tenure/schema/handover-event"
import { Effect, Layer, Record, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Handovers } from "../../handover/handovers"
import type { Jobs } from "../../job/jobs"
import { Entries } from "../../journal/entries"
import { Requests } from "../../ledger/requests"
import { Price } from "../../price/price"
import { Member } from "../../session/member"
import { Members } from "../../session/members"
import { General } from "../../setting/general"
import { Settings } from "../../setting/settings"
import { Terms } from "../terms"
import { Accounts } from "./accounts"
import { Marks } from "./marks"
import { Tally } from "./tally"

/** At a hand-over, turns a session's marks into savings, by the requests that its transcript shows. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const accounts = yield* Accounts.Service
    const handovers = yield* Handovers.Service

    const settle = Effect.fnUntraced(function* (member: Member.Info, compactions: ReadonlyArray<number>) {
      const { key } = member
      const marks =
        yield* sql<Marks.Info>`SELECT at, mechanism, saved, added, recalls FROM context_mark WHERE session = ${key} ORDER BY at`
      const [own] = yield* sql<{ steps: number }>`SELECT steps FROM context_session WHERE session = ${key}`
      if (!own || marks.length === 0) return
      const values = yield* settings.values(member)
      const requests = (yield* Requests.of(sql, [key])).filter(({ purpose }) => purpose === "agent")
      const shares = Marks.shares(
        marks,
        requests.map(({ at }) => at),
        compactions,
      )
      const entries = requests.map((request, step) => {
        const tokens = Price.contextOf(request)
        const rates = Terms.rates({ ...member, model: request.model }, values, request.at, tokens)
        const tallies = Record.map(shares[step]!, (share) =>
          Tally.of(share, tokens * Tally.CHARS_PER_TOKEN, false, rates),
        )
        return { session: key, at: request.at, shadow: values.get(General.shadow), steps: step + 1, tallies }
      })
      yield* accounts.write(entries.slice(own.steps))
      yield* sql`DELETE FROM context_mark WHERE session = ${key} AND mechanism = 'trim' AND at < ${compactions.at(-1) ?? 0}`
    })

    const learn = Effect.fn("Settlement.learn")(function* (handover: HandoverEvent, commit: Jobs.Commit) {
      const marked = yield* sql<{ session: string }>`SELECT DISTINCT session FROM context_mark
        WHERE session IN (SELECT key FROM session WHERE root = ${Member.keyOf(handover)})`
      if (marked.length === 0) return
      const compactions = yield* Stream.runCollect(
        Stream.filter(Entries.ofHandover(sql, handover.id), ({ event }) => event.type === "compaction"),
      )
      const timesOf = ({ key }: Member.Info): number[] =>
        compactions.flatMap(({ session, at }) => (session === key ? [at] : [])).toSorted((left, right) => left - right)
      const family = yield* members.findAll(marked.map(({ session }) => session))
      yield* commit(Effect.forEach(family, (member) => settle(member, timesOf(member))))
    })
    handovers.learn("savings", learn)
  }),
)
