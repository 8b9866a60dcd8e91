export * as Facts from "./facts"
import { Fact } from "@tenure/schema/fact"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Eraser } from "../retention/eraser"
import { Settings } from "../setting/settings"
import { Adoption } from "./adoption"
import { Briefing } from "./briefing"
import { FactRows } from "./fact-rows"
import { Fixes } from "./fixes"
import { Injection } from "./injection"
import { Learner } from "./learner"
import { LifeCycle } from "./life-cycle"
import { FactSettings } from "./settings"
import { Standing } from "./standing"
import { Safety } from "./word/safety"

export const MAX_USER_FACTS = 100

/** A project, by one of its directories or by its ID. */
export interface Where {
  readonly directory?: string
  readonly project?: string
}

/** What the user does with facts. */
export interface Interface {
  /** Best first; of every project when none is named. `all` adds the retired and the forgotten. */
  readonly list: (filter: Where & { readonly all?: boolean }) => Effect.Effect<Fact.Listed[], Errors.Store>
  readonly get: (id: string) => Effect.Effect<Fact.Info, Errors.NotFound | Errors.Store>
  readonly add: (addition: Fact.Addition) => Effect.Effect<Fact.Info, Errors.Invalid | Errors.Store>
  /** No later session brings it back. */
  readonly forget: (id: string) => Effect.Effect<Fact.Info, Errors.Any>
  readonly restore: (id: string) => Effect.Effect<Fact.Info, Errors.Any>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Facts") {}

function refusal(text: string): string | undefined {
  if (text === "") return "A fact needs some text."
  if (text.length > Fact.MAX_TEXT_CHARS)
    return `A fact has at most ${Fact.MAX_TEXT_CHARS} characters; this one has ${text.length}.`
  if (/\p{Cc}/u.test(text)) return "A fact cannot hold control characters."
  return Safety.holdsSecret(text)
    ? "This fact seems to hold a secret. Name the variable and leave its value out."
    : undefined
}

const service = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const checkoutOf = yield* Adoption.make
    const settings = yield* Settings.Service
    const eraser = yield* Eraser.Service
    eraser.before(({ members }) => FactRows.eraseEvidence(sql, members))

    const list: Interface["list"] = Effect.fn("Facts.list")(function* ({ directory, all, ...where }) {
      const checkout = directory === undefined ? undefined : yield* checkoutOf(directory)
      const active = checkout && (yield* FactRows.find(sql, { project: checkout.id, state: "active" }))
      const here = active && (yield* Standing.inCheckout(sql, active, checkout.root))
      const facts = yield* FactRows.find(sql, {
        project: checkout?.id ?? where.project,
        state: all ? undefined : "active",
      })
      const listed = yield* Effect.forEach(
        Map.groupBy(facts, (fact) => fact.project),
        ([project, own]) =>
          Effect.map(settings.values({ project }), (values) => {
            const budget = FactSettings.areGiven(values) ? values.get(FactSettings.tokens) : 0
            const chosen = new Set(Briefing.choose(here ?? own, budget).chosen.map(({ id }) => id))
            return Briefing.ranked(own).map((fact) => ({ ...fact, injected: chosen.has(fact.id) }))
          }),
      )
      return listed.flat()
    })

    const get: Interface["get"] = Effect.fn("Facts.get")(function* (id) {
      const [fact] = yield* FactRows.find(sql, { id: id.toLowerCase() })
      return (
        fact ??
        (yield* new Errors.NotFound({ message: `No fact has the ID "${id}". \`tenure facts --all\` lists them.` }))
      )
    })

    const add: Interface["add"] = Effect.fn("Facts.add")(function* ({ directory, ...given }) {
      const text = given.text.replaceAll(/\s+/g, " ").trim().toWellFormed()
      const project = directory === undefined ? given.project : (yield* checkoutOf(directory)).id
      if (project === undefined)
        return yield* new Errors.Invalid({ message: "Name the fact's project, or a directory in it." })
      const message = refusal(text)
      if (message) return yield* new Errors.Invalid({ message })
      const id = LifeCycle.idOfOwn(project, text)
      const at = yield* Clock.currentTimeMillis
      const fact: Fact.Info = {
        id,
        project,
        text,
        kind: "user",
        state: "active",
        needs: [],
        triggers: [],
        files: [],
        evidence: [],
        uses: 0,
        at,
      }
      const [saved] = yield* FactRows.update(sql, project, (known) => {
        const active = [...known.values()].filter(({ state }) => state === "active")
        const same = active.find((other) => other.text === text)
        if (same || active.filter(({ kind }) => kind === "user").length < MAX_USER_FACTS)
          return Effect.succeed([same ?? fact])
        return Effect.fail(
          new Errors.Invalid({
            message: `A project takes at most ${MAX_USER_FACTS} facts of your own. Forget one first.`,
          }),
        )
      })
      return saved!
    })

    const change = Effect.fnUntraced(function* (id: string, changes: Partial<Fact.Info>) {
      const found = yield* get(id)
      const [changed] = yield* FactRows.update(sql, found.project, (known) =>
        Effect.succeed([{ ...(known.get(found.id) ?? found), ...changes }]),
      )
      return changed!
    })

    const restore: Interface["restore"] = Effect.fn("Facts.restore")(function* (id) {
      // The user's word beats a file that is gone.
      const files = (yield* get(id)).state === "retired" ? { files: [] } : {}
      return yield* change(id, {
        state: "active",
        retired_for: undefined,
        at: yield* Clock.currentTimeMillis,
        ...files,
      })
    })

    return Service.of({
      list,
      get,
      add,
      restore,
      forget: (id) => change(id, { state: "forgotten", retired_for: undefined }),
    })
  }),
)

export const layer = Layer.mergeAll(service, Learner.layer, Injection.layer).pipe(Layer.provideMerge(Fixes.layer))
