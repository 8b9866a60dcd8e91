// Generated from the API by `bun run generate`. Do not edit.
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpClient, HttpClientRequest } from "effect/http"
import { HttpApiClient } from "effect/http-api"

/** Decodes every answer and has typed errors. It needs an `HttpClient`. */
export const makeClient = Effect.fnUntraced(function* (options: { readonly url: string; readonly token: string }) {
  const api = yield* HttpApiClient.make(Api, {
    baseUrl: options.url,
    transformClient: HttpClient.mapRequest(HttpClientRequest.bearerToken(options.token)),
  })
  return {
    context: {
      /** Which tools to hide from a session's next model request, and how to cut its tool outputs. */
      next: api.context.next,
      /** What each way of cutting saved, and what the holdout measured. */
      saving: api.context.saving,
      /** The cuts made in a session and its children, oldest first. */
      cuts: api.context.cuts,
      /** The tools of a project, and which of them new sessions go without. */
      tools: api.context.tools,
      /** Keeps or restores tools, from the next session on. */
      changeTools: api.context.changeTools,
    },
    dashboard: {
      /** A ticket with which one browser, opening `/#ticket=…` on this node, signs in as the caller. */
      ticket: api.dashboard.ticket,
    },
    event: {
      /** Stores all of the events or none. A known ID is accepted only as an exact retry. */
      send: api.event.send,
      /** Stores what shims spooled on this machine, so that newer events cannot overtake it. */
      drainSpool: api.event.drainSpool,
    },
    fact: {
      /** A project's facts, best first, or every project's. `all` adds the retired and forgotten. */
      list: api.fact.list,
      /** Adds a fact in the user's own words. */
      add: api.fact.add,
      /** One fact, with its evidence. */
      get: api.fact.get,
      /** The text to append to a call's result, if it is a known failure. Nothing is stored. */
      fix: api.fact.fix,
      /** Takes a fact out of use. No later session brings it back. */
      forget: api.fact.forget,
      /** Puts a forgotten or retired fact back in use. */
      restore: api.fact.restore,
    },
    guard: {
      /** The loop guard's flags, oldest first, with those of sub-agents. `limit` keeps the latest. */
      list: api.guard.list,
    },
    handover: {
      /** Hand-overs, oldest first. */
      list: api.handover.list,
      /** Hands a session over now. With nothing new since its last hand-over, answers with that one. */
      now: api.handover.now,
      /** Hand-overs so far, then each new one. Resume with `after` or `Last-Event-ID`. */
      stream: api.handover.stream,
    },
    hook: {
      /** Takes a hook's payload as a known host sends it, and answers in that host's format. */
      call: api.hook.call,
    },
    history: {
      /** How far each piece of stored history has been imported. */
      marks: api.history.marks,
      /** Stores events read from a host's history. What is known already counts once. */
      add: api.history.add,
      /** Erases a session or a project for good. No later import brings it back. */
      forget: api.history.forget,
    },
    plan: {
      /** What to change in a session's next model request. */
      next: api.plan.next,
    },
    report: {
      /** Spend by day, month, project, model, host or session, with its waste and what Tenure saved. */
      get: api.report.get,
      /** One session's requests, with the size of their context and their cache misses. */
      timeline: api.report.timeline,
    },
    service: {
      /** Which service answers here. */
      health: api.service.health,
      /** Live sessions, today's spend, and what needs attention. */
      status: api.service.status,
      /** Metrics in Prometheus's text format. */
      metrics: api.service.metrics,
      /** Ends the service. */
      stop: api.service.stop,
    },
    session: {
      /** Sessions with their totals, most recently active first. */
      list: api.session.list,
    },
    setting: {
      /** Every setting as it stands in a directory, under a host's environment. */
      resolve: api.setting.resolve,
      /** Sets or removes one setting, in force at once. */
      change: api.setting.change,
    },
    sideCall: {
      /** The model that a side call would run on now, and why. */
      model: api.sideCall.model,
      /** Asks for a side call and waits for its end. With no host connected, answers with it still queued. */
      ask: api.sideCall.ask,
      /** Side calls, oldest first. `limit` keeps the latest. */
      list: api.sideCall.list,
    },
    team: {
      /** On a team's service: takes the next part of a machine's journal. */
      forward: api.team.forward,
      /** On a machine's service: sends the team all that it lacks, and tells how that went. */
      flush: api.team.flush,
    },
    token: {
      /** The tokens of members and runners, without their secrets. */
      list: api.token.list,
      /** Makes a token. Only its hash is kept, so this answer is the one place that holds it. */
      create: api.token.create,
      /** Ends a token, on every node at once. */
      revoke: api.token.revoke,
    },
    work: {
      /** Claims work for a host under a lease, waiting for some if there is none. */
      claim: api.work.claim,
      /** Reports how claimed work went. Safe to repeat. */
      finish: api.work.finish,
    },
  }
})
