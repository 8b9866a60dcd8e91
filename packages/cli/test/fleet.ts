import { type Client, createClient } from "@tenure/client"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Self } from "../src/self"
import { until, type users } from "./user"

export type User = ReturnType<ReturnType<typeof users>>
export type Served = Awaited<ReturnType<typeof serve>>

/** Runs `tenure serve` for a user, and waits until it answers. */
export async function serve(
  user: Pick<User, "env" | "home">,
  env: object = {},
  args: string[] = [],
  command = Self.target().command,
) {
  const child = Bun.spawn([...command, "serve", ...args], {
    env: { ...user.env, ...env },
    stdout: "ignore",
    stderr: "pipe",
  })
  const log = child.stderr.text()
  const info = await until(async () => {
    if (child.exitCode !== null) throw new Error(await log)
    const found = DaemonFile.read(user.home)
    return found?.pid === child.pid ? found : undefined
  })
  return {
    ...info,
    client: DaemonFile.client(info),
    as: (token: string): Client => createClient({ url: info.url, token }),
    kill: async () => {
      child.kill("SIGKILL")
      await child.exited
    },
  }
}

export type Sent = Parameters<Client["event"]["send"]>[0]["events"][number]

let serial = 0

export const event = (session: string, directory: string, type: string, fields: object = {}): Sent =>
  ({
    id: `event-${serial++}`,
    host: "opencode",
    session,
    directory,
    type,
    ...(type === "prompt" && { text: "go on" }),
    ...(type === "step.end" && { tokens: { input: 100, cache_read: 0, cache_write: 0, output: 10 } }),
    ...fields,
  }) as Sent
