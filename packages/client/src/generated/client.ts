// Generated from the API by `bun run generate`. Do not edit.
import { type CallOptions, type Input, type Options, type Output, request, stream, type Streamed } from "../transport"

export type Client = ReturnType<typeof createClient>

export const createClient = (options: Options) => ({
  context: {
    /** Which tools to hide from a session's next model request, and how to cut its tool outputs. */
    next: (input: Input<"context", "next">, call?: CallOptions): Promise<Output<"context", "next">> =>
      request(options, { method: "POST", path: "/api/context", query: [], body: true }, input, call),
    /** What each way of cutting saved, and what the holdout measured. */
    saving: (input?: Input<"context", "saving">, call?: CallOptions): Promise<Output<"context", "saving">> =>
      request(
        options,
        {
          method: "GET",
          path: "/api/context/saving",
          query: ["from", "to", "host", "session", "project"],
          body: false,
        },
        input,
        call,
      ),
    /** The cuts made in a session and its children, oldest first. */
    cuts: (input: Input<"context", "cuts">, call?: CallOptions): Promise<Output<"context", "cuts">> =>
      request(
        options,
        { method: "GET", path: "/api/context/cut", query: ["host", "session"], body: false },
        input,
        call,
      ),
    /** The tools of a project, and which of them new sessions go without. */
    tools: (input?: Input<"context", "tools">, call?: CallOptions): Promise<Output<"context", "tools">> =>
      request(options, { method: "GET", path: "/api/tool", query: ["directory", "project"], body: false }, input, call),
    /** Keeps or restores tools, from the next session on. */
    changeTools: (
      input: Input<"context", "changeTools">,
      call?: CallOptions,
    ): Promise<Output<"context", "changeTools">> =>
      request(options, { method: "POST", path: "/api/tool", query: [], body: true }, input, call),
  },
  dashboard: {
    /** A ticket with which one browser, opening `/#ticket=…` on this node, signs in as the caller. */
    ticket: (call?: CallOptions): Promise<Output<"dashboard", "ticket">> =>
      request(options, { method: "POST", path: "/api/dashboard/ticket", query: [], body: false }, {}, call),
  },
  event: {
    /** Stores all of the events or none. A known ID is accepted only as an exact retry. */
    send: (input: Input<"event", "send">, call?: CallOptions): Promise<Output<"event", "send">> =>
      request(options, { method: "POST", path: "/api/event", query: [], body: true }, input, call),
    /** Stores what shims spooled on this machine, so that newer events cannot overtake it. */
    drainSpool: (call?: CallOptions): Promise<Output<"event", "drainSpool">> =>
      request(options, { method: "POST", path: "/api/event/spool", query: [], body: false }, {}, call),
  },
  fact: {
    /** A project's facts, best first, or every project's. `all` adds the retired and forgotten. */
    list: (input?: Input<"fact", "list">, call?: CallOptions): Promise<Output<"fact", "list">> =>
      request(
        options,
        { method: "GET", path: "/api/fact", query: ["directory", "project", "all"], body: false },
        input,
        call,
      ),
    /** Adds a fact in the user's own words. */
    add: (input: Input<"fact", "add">, call?: CallOptions): Promise<Output<"fact", "add">> =>
      request(options, { method: "POST", path: "/api/fact", query: [], body: true }, input, call),
    /** One fact, with its evidence. */
    get: (input: Input<"fact", "get">, call?: CallOptions): Promise<Output<"fact", "get">> =>
      request(options, { method: "GET", path: "/api/fact/show", query: ["id"], body: false }, input, call),
    /** The text to append to a call's result, if it is a known failure. Nothing is stored. */
    fix: (input: Input<"fact", "fix">, call?: CallOptions): Promise<Output<"fact", "fix">> =>
      request(options, { method: "POST", path: "/api/fact/fix", query: [], body: true }, input, call),
    /** Takes a fact out of use. No later session brings it back. */
    forget: (input: Input<"fact", "forget">, call?: CallOptions): Promise<Output<"fact", "forget">> =>
      request(options, { method: "POST", path: "/api/fact/forget", query: [], body: true }, input, call),
    /** Puts a forgotten or retired fact back in use. */
    restore: (input: Input<"fact", "restore">, call?: CallOptions): Promise<Output<"fact", "restore">> =>
      request(options, { method: "POST", path: "/api/fact/restore", query: [], body: true }, input, call),
  },
  guard: {
    /** The loop guard's flags, oldest first, with those of sub-agents. `limit` keeps the latest. */
    list: (input?: Input<"guard", "list">, call?: CallOptions): Promise<Output<"guard", "list">> =>
      request(
        options,
        { method: "GET", path: "/api/guard", query: ["host", "session", "limit"], body: false },
        input,
        call,
      ),
  },
  handover: {
    /** Hand-overs, oldest first. */
    list: (input?: Input<"handover", "list">, call?: CallOptions): Promise<Output<"handover", "list">> =>
      request(
        options,
        { method: "GET", path: "/api/handover", query: ["host", "session", "after", "limit"], body: false },
        input,
        call,
      ),
    /** Hands a session over now. With nothing new since its last hand-over, answers with that one. */
    now: (input: Input<"handover", "now">, call?: CallOptions): Promise<Output<"handover", "now">> =>
      request(options, { method: "POST", path: "/api/handover", query: [], body: true }, input, call),
    /** Hand-overs so far, then each new one. Resume with `after` or `Last-Event-ID`. */
    stream: (input?: Input<"handover", "stream">, call?: CallOptions): AsyncGenerator<Streamed<"handover", "stream">> =>
      stream(
        options,
        { method: "GET", path: "/api/handover/stream", query: ["host", "session", "after"], body: false },
        input,
        call,
      ),
  },
  hook: {
    /** Takes a hook's payload as a known host sends it, and answers in that host's format. */
    call: (input: Input<"hook", "call">, call?: CallOptions): Promise<Output<"hook", "call">> =>
      request(
        options,
        { method: "POST", path: "/api/hook/:host", query: ["event", "pid", "settings"], body: true },
        input,
        call,
      ),
  },
  history: {
    /** How far each piece of stored history has been imported. */
    marks: (call?: CallOptions): Promise<Output<"history", "marks">> =>
      request(options, { method: "GET", path: "/api/import", query: [], body: false }, {}, call),
    /** Stores events read from a host's history. What is known already counts once. */
    add: (input: Input<"history", "add">, call?: CallOptions): Promise<Output<"history", "add">> =>
      request(options, { method: "POST", path: "/api/import", query: [], body: true }, input, call),
    /** Erases a session or a project for good. No later import brings it back. */
    forget: (input: Input<"history", "forget">, call?: CallOptions): Promise<Output<"history", "forget">> =>
      request(options, { method: "POST", path: "/api/forget", query: [], body: true }, input, call),
  },
  plan: {
    /** What to change in a session's next model request. */
    next: (input: Input<"plan", "next">, call?: CallOptions): Promise<Output<"plan", "next">> =>
      request(options, { method: "POST", path: "/api/plan", query: [], body: true }, input, call),
  },
  report: {
    /** Spend by day, month, project, model, host or session, with its waste and what Tenure saved. */
    get: (input?: Input<"report", "get">, call?: CallOptions): Promise<Output<"report", "get">> =>
      request(
        options,
        {
          method: "GET",
          path: "/api/report",
          query: ["by", "since", "until", "zone", "host", "project", "sort", "limit"],
          body: false,
        },
        input,
        call,
      ),
    /** One session's requests, with the size of their context and their cache misses. */
    timeline: (input: Input<"report", "timeline">, call?: CallOptions): Promise<Output<"report", "timeline">> =>
      request(
        options,
        { method: "GET", path: "/api/report/timeline", query: ["host", "session"], body: false },
        input,
        call,
      ),
  },
  service: {
    /** Which service answers here. */
    health: (call?: CallOptions): Promise<Output<"service", "health">> =>
      request(options, { method: "GET", path: "/api/health", query: [], body: false }, {}, call),
    /** Live sessions, today's spend, and what needs attention. */
    status: (call?: CallOptions): Promise<Output<"service", "status">> =>
      request(options, { method: "GET", path: "/api/status", query: [], body: false }, {}, call),
    /** Metrics in Prometheus's text format. */
    metrics: (call?: CallOptions): Promise<Output<"service", "metrics">> =>
      request(options, { method: "GET", path: "/metrics", query: [], body: false, text: true }, {}, call),
    /** Ends the service. */
    stop: (call?: CallOptions): Promise<Output<"service", "stop">> =>
      request(options, { method: "POST", path: "/api/stop", query: [], body: false }, {}, call),
  },
  session: {
    /** Sessions with their totals, most recently active first. */
    list: (input?: Input<"session", "list">, call?: CallOptions): Promise<Output<"session", "list">> =>
      request(
        options,
        { method: "GET", path: "/api/session", query: ["host", "session", "limit"], body: false },
        input,
        call,
      ),
  },
  setting: {
    /** Every setting as it stands in a directory, under a host's environment. */
    resolve: (input: Input<"setting", "resolve">, call?: CallOptions): Promise<Output<"setting", "resolve">> =>
      request(options, { method: "POST", path: "/api/setting/resolve", query: [], body: true }, input, call),
    /** Sets or removes one setting, in force at once. */
    change: (input: Input<"setting", "change">, call?: CallOptions): Promise<Output<"setting", "change">> =>
      request(options, { method: "POST", path: "/api/setting", query: [], body: true }, input, call),
  },
  sideCall: {
    /** The model that a side call would run on now, and why. */
    model: (input: Input<"sideCall", "model">, call?: CallOptions): Promise<Output<"sideCall", "model">> =>
      request(
        options,
        { method: "GET", path: "/api/side-call/model", query: ["host", "session"], body: false },
        input,
        call,
      ),
    /** Asks for a side call and waits for its end. With no host connected, answers with it still queued. */
    ask: (input: Input<"sideCall", "ask">, call?: CallOptions): Promise<Output<"sideCall", "ask">> =>
      request(options, { method: "POST", path: "/api/side-call", query: [], body: true }, input, call),
    /** Side calls, oldest first. `limit` keeps the latest. */
    list: (input?: Input<"sideCall", "list">, call?: CallOptions): Promise<Output<"sideCall", "list">> =>
      request(
        options,
        { method: "GET", path: "/api/side-call", query: ["host", "session", "id", "limit"], body: false },
        input,
        call,
      ),
  },
  team: {
    /** On a team's service: takes the next part of a machine's journal. */
    forward: (input: Input<"team", "forward">, call?: CallOptions): Promise<Output<"team", "forward">> =>
      request(options, { method: "POST", path: "/api/team/journal", query: [], body: true }, input, call),
    /** On a machine's service: sends the team all that it lacks, and tells how that went. */
    flush: (call?: CallOptions): Promise<Output<"team", "flush">> =>
      request(options, { method: "POST", path: "/api/team/flush", query: [], body: false }, {}, call),
  },
  token: {
    /** The tokens of members and runners, without their secrets. */
    list: (call?: CallOptions): Promise<Output<"token", "list">> =>
      request(options, { method: "GET", path: "/api/token", query: [], body: false }, {}, call),
    /** Makes a token. Only its hash is kept, so this answer is the one place that holds it. */
    create: (input: Input<"token", "create">, call?: CallOptions): Promise<Output<"token", "create">> =>
      request(options, { method: "POST", path: "/api/token", query: [], body: true }, input, call),
    /** Ends a token, on every node at once. */
    revoke: (input: Input<"token", "revoke">, call?: CallOptions): Promise<Output<"token", "revoke">> =>
      request(options, { method: "POST", path: "/api/token/revoke", query: [], body: true }, input, call),
  },
  work: {
    /** Claims work for a host under a lease, waiting for some if there is none. */
    claim: (input: Input<"work", "claim">, call?: CallOptions): Promise<Output<"work", "claim">> =>
      request(options, { method: "POST", path: "/api/work/claim", query: [], body: true }, input, call),
    /** Reports how claimed work went. Safe to repeat. */
    finish: (input: Input<"work", "finish">, call?: CallOptions): Promise<Output<"work", "finish">> =>
      request(options, { method: "POST", path: "/api/work/result", query: [], body: true }, input, call),
  },
})
