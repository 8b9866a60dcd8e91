export * as Rehearsal from "./rehearsal"
import type { Client } from "@tenure/client"
import { Connect } from "@tenure/client/link/connect"
import type { Command } from "@tenure/hosts/command"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { Succession } from "@tenure/sdk/daemon/succession"
import { Self } from "./self"

/** A throw-away user with a Tenure of their own and a scripted model. Disposing of it ends all that it started. */
export interface Interface extends AsyncDisposable {
  readonly sandbox: Sandbox.Interface
  readonly model: ScriptedModel.Interface
  /** Runs the CLI as that user, in their project. */
  readonly tenure: (args: readonly string[], options?: Partial<Command.Options>) => Promise<Command.Result>
  /** The same with `--json`. It rejects when the command fails. */
  readonly json: <T>(...args: readonly string[]) => Promise<T>
  /** That user's service, started if need be. */
  readonly client: () => Promise<Client>
}

const START_LIMIT_MS = 60_000

export function create(): Interface {
  const sandbox = Sandbox.create()
  const model = ScriptedModel.start()
  const target = Self.target(sandbox.env)
  sandbox.defer(() => model[Symbol.asyncDispose]())
  sandbox.defer(() => Succession.vacate(target.home))
  const tenure: Interface["tenure"] = (args, options) => sandbox.run([...target.command, ...args], options)
  return {
    sandbox,
    model,
    tenure,
    async json<T>(...args: readonly string[]): Promise<T> {
      const { exit, stdout, stderr } = await tenure([...args, "--json"])
      if (exit !== 0) throw new Error(`tenure ${args.join(" ")} failed: ${stderr}${stdout}`)
      return JSON.parse(stdout) as T
    },
    async client() {
      // Started by the CLI, so that the service has the sandbox's environment and never this process's.
      if (!(await Connect.running(target.home, START_LIMIT_MS))) await tenure(["status"])
      return (await Connect.ensure(target, START_LIMIT_MS)).client
    },
    [Symbol.asyncDispose]: () => sandbox[Symbol.asyncDispose](),
  }
}
