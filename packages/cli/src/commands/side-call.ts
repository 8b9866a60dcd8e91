import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { Failure } from "../failure"
import { KnownHosts } from "../known-hosts"
import { OneShot } from "../one-shot"
import { Output } from "../output"
import { Service } from "../service"
import { WhichSession } from "../which-session"

export const sideCall = Command.make(
  "side-call",
  { prompt: Argument.String("prompt").pipe(Argument.atLeast(1)), ...WhichSession.flags, json: Output.json },
  Effect.fnUntraced(function* ({ prompt, json, ...wanted }) {
    const { host, id, directory } = yield* WhichSession.find(wanted)
    const request = { id: crypto.randomUUID(), host, session: id, prompt: prompt.join(" ") }
    const ask = Service.ask((client) => client.sideCall.ask(request))
    let call = yield* ask
    const adapter = call.state === "queued" ? (yield* KnownHosts.all).find(({ name }) => name === host) : undefined
    if (adapter) {
      // The host is not running, so its own command makes the call. Asking again under one ID only reads the result.
      yield* OneShot.round(adapter, { directory, wait_ms: 0, only: call.id })
      call = yield* ask
    }
    if (json || call.state === "answered") yield* Output.print(json, call, () => [call.text ?? ""])
    if (call.state === "answered") return
    const waiting = `No ${host} is connected, so the call waits for one. \`tenure side-calls\` will show its answer.`
    yield* new Failure({ message: call.error ?? waiting })
  }),
).pipe(Command.withDescription("Ask the model that Tenure would use for a session, with no tools."))
