export * as Player from "./player"
import { delimiter, join, sep } from "node:path"
import type { Command } from "../command"
import { Binary } from "./binary"
import type { Sandbox } from "./sandbox"

export interface RunOptions extends Partial<Command.Options> {
  /** Goes on with the last session. */
  readonly resume?: boolean
}

export interface Call {
  readonly name: string
  readonly args: unknown
}

/** A real host in a sandbox, on a scripted model, as a test that is the same for every host sees it. */
export interface Interface {
  /** The model of its sessions, as Tenure names it. */
  readonly model: string
  /** Another model that the host can be asked for. */
  readonly otherModel: string
  /** A scripted call of the shell tool. */
  readonly shell: (command: string) => Call
  /** A scripted call that reads a file, by its full path. */
  readonly read: (path: string) => Call
  /** One headless run, with every tool allowed. */
  readonly run: (prompt: string, options?: RunOptions) => Promise<Command.Result>
}

/** Fetches a host and puts it on the sandbox's PATH, where a side call looks for it. Returns its program. */
export async function provide(sandbox: Sandbox.Interface, pin: Binary.Pin): Promise<string> {
  const program = await Binary.ensure(pin)
  const installed = program.slice(0, program.lastIndexOf(`${sep}node_modules${sep}`))
  sandbox.env.PATH = join(installed, "node_modules", ".bin") + delimiter + sandbox.env.PATH
  return program
}
