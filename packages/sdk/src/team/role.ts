export * as Role from "./role"
import { createHash, randomUUID } from "node:crypto"
import { existsSync, readFileSync } from "node:fs"
import { hostname } from "node:os"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import { Membership } from "@tenure/client/link/membership"

/** What a service is to a team. `problem` says why one that was meant to be a member is none. */
export type Info =
  | { readonly kind: "alone"; readonly problem?: string }
  | { readonly kind: "member"; readonly machine: string }
  | { readonly kind: "node"; readonly machine: string; readonly database: string }

/** Runners made from one image share the file, and other runners share a host name, so it takes both. */
export function machineId(home: string): string {
  const file = join(home, "machine-id")
  if (!existsSync(file)) Home.writePrivate(file, randomUUID())
  return createHash("sha256").update(readFileSync(file)).update(hostname()).digest("base64url").slice(0, 22)
}

export const database = (env: NodeJS.ProcessEnv): string | undefined => env.TE_DATABASE_URL?.trim() || undefined

/** `TE_URL` makes the machine a member, from now until it leaves. */
export function resolve(home: string, env: NodeJS.ProcessEnv): Info {
  const url = database(env)
  if (url) return { kind: "node", machine: machineId(home), database: url }
  let problem: string | undefined
  try {
    if (env.TE_URL) Membership.write(home, Membership.parse({ url: env.TE_URL, token: env.TE_TOKEN }))
  } catch (error) {
    // The agents are served all the same.
    problem = `This machine forwards to no team. ${(error as Error).message}`
  }
  return existsSync(Membership.path(home)) ? { kind: "member", machine: machineId(home) } : { kind: "alone", problem }
}
