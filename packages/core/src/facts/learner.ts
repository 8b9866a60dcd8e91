export * as Learner from "./learner"
import type { Event } from "@tenure/schema/event"
import type { Fact } from "@tenure/schema/fact"
import type { HandoverEvent } from "@tenure/schema/handover-event"
import { Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Handovers } from "../handover/handovers"
import { Entries } from "../journal/entries"
import { Machine } from "../machine"
import { Projects } from "../project/projects"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { SideCalls } from "../side-call/side-calls"
import { FactRows } from "./fact-rows"
import { Files } from "./files"
import { JournalCalls } from "./journal-calls"
import { LifeCycle } from "./life-cycle"
import type { Detour } from "./mine/detour"
import { Miner } from "./mine/miner"
import { Place } from "./place"
import { FactSettings } from "./settings"
import { Study } from "./study"
import type { Lesson } from "./word/lesson"
import { Proposal } from "./word/proposal"

const PURPOSE = "proposer"
const DAY_MS = 24 * 3_600_000
/** Long enough for a host that is used once a week. */
const PATIENCE_MS = 14 * DAY_MS
const ATTEMPTS = 5
/** A failure shortly before a hand-over may get its fix after it. */
const LOOK_BACK_EVENTS = 60

/** Where and when something was learnt. */
interface Origin {
  readonly project: string
  readonly root: string
  readonly source: LifeCycle.Source
  readonly old: boolean
}

/** Learns from each hand-over: at once what the templates can word, and later what the proposer does. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const machine = yield* Machine.Service
    const members = yield* Members.Service
    const projects = yield* Projects.Service
    const settings = yield* Settings.Service
    const sideCalls = yield* SideCalls.Service
    const handovers = yield* Handovers.Service

    const learn = (
      { project, root, source, old }: Origin,
      lessons: readonly Lesson.Info[],
      findings?: Miner.Findings,
    ) => {
      const files = new Map(
        lessons.map((lesson) => [LifeCycle.idOfLesson(project, lesson), Files.of(lesson, root, old)]),
      )
      const placed = (fact: Fact.Info): Fact.Info =>
        files.has(fact.id) ? { ...fact, files: files.get(fact.id)!, checkout: root } : fact
      return FactRows.update(sql, project, (known) =>
        Effect.succeed(Study.changes(known, project, source, lessons, findings).map(placed)),
      )
    }

    const propose = sideCalls.define<{ readonly origin: Origin; readonly cases: readonly Proposal.Case[] }>(PURPOSE, {
      patienceMs: PATIENCE_MS,
      attempts: ATTEMPTS,
      check: Proposal.check,
      ended: ({ call, payload }, commit) =>
        call.state === "answered"
          ? commit(learn(payload.origin, Proposal.lessons(call.text ?? "", payload.cases)))
          : Effect.void,
    })

    const mine = Effect.fnUntraced(function* (handover: HandoverEvent, root: string) {
      const miner = Miner.make()
      const places = Place.finder(root)
      let current = { session: "", join: JournalCalls.joiner() }
      let at = 0
      const add = (event: Event.Info, earlier: boolean): void => {
        const joined = current.join(event)
        if (joined) miner.add(joined.call, places(joined.directory), earlier)
      }
      const take = Effect.fnUntraced(function* (entry: Entries.Info) {
        if (entry.session !== current.session) {
          miner.part()
          current = { session: entry.session, join: JournalCalls.joiner() }
          for (const event of yield* JournalCalls.before(sql, entry.session, entry.seq, LOOK_BACK_EVENTS))
            add(event, true)
        }
        at = Math.max(at, entry.at)
        add(entry.event, false)
        // Parsing a command takes a moment, and hooks must not wait for a long session's worth of them.
        if (entry.event.type === "tool.end") yield* Effect.yieldNow
      })
      yield* Stream.runForEach(Entries.ofHandover(sql, handover.id), take)
      return { findings: miner.finish(), at }
    })

    const ask = Effect.fnUntraced(function* (
      member: Member.Info,
      origin: Origin,
      unworded: readonly Detour.Info[],
      findings: Miner.Findings,
    ) {
      const known = (yield* FactRows.find(sql, { project: origin.project })).filter(({ state }) => state !== "retired")
      const isKnown = ({ fault }: Detour.Info): boolean =>
        known.some(({ triggers }) => triggers.some((one) => LifeCycle.fires(one, fault)))
      const cases = Proposal.cases(unworded, findings.wrote, isKnown)
      if (cases.length === 0) return
      // The same question is paid for once, even if nothing came of the answer.
      const id = `${PURPOSE}-${LifeCycle.idOf(
        origin.project,
        cases.map(({ trigger, changed }) => [trigger, changed]),
      )}`
      const [asked] = yield* sideCalls.list({ id })
      if (asked && asked.state !== "failed") return
      yield* propose(member, { id: asked ? undefined : id, prompt: Proposal.prompt(cases), payload: { origin, cases } })
    })

    handovers.learn(
      "facts",
      Effect.fn("Learner.handover")(function* (handover, commit) {
        const member = yield* members.find(Member.keyOf(handover))
        const values = yield* settings.values(member ?? {})
        if (!member || !values.get(FactSettings.learning)) return
        // The team learns from all that it is sent, and a question asked in both places would be paid for twice.
        if (machine.inTeam && handover.end_reason !== "imported") return
        const root = member.checkout ?? (yield* projects.of(member.directory)).root
        const { findings, at } = yield* mine(handover, root)
        if (findings.worked.length + findings.faults.length === 0) return
        const origin = {
          project: member.project,
          root,
          source: { ...Member.refOf(member), at },
          old: handover.at - at > DAY_MS,
        }
        const { lessons, unworded } = Study.of(findings)
        const maySpend = handover.end_reason !== "imported" && !values.get(General.shadow)
        const mayAsk = unworded.length > 0 && values.get(FactSettings.proposer) && maySpend
        yield* commit(
          Effect.andThen(
            learn(origin, lessons, findings),
            mayAsk ? ask(member, origin, unworded, findings) : Effect.void,
          ),
        )
      }),
    )
  }),
)
