export * as Membership from "./membership"
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Home } from "./home"

/**
 * The team that this machine forwards to. It is kept in a file, since whichever process happens to start the service
 * next may not have the variables.
 */
export interface Info {
  readonly url: string
  readonly token: string
}

export const path = (home: string): string => join(home, "team.json")

/** Throws what is wrong with the two. No message quotes them: one may be the other, in the wrong place. */
export function parse(given: { readonly url?: unknown; readonly token?: unknown }): Info {
  const [address, token] = [given.url, given.token].map((text) => (typeof text === "string" ? text.trim() : ""))
  const url = URL.canParse(address!) ? new URL(address!) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw new Error("TE_URL must be the team's address, such as https://tenure.example.com.")
  if (!/^[\w-]+$/.test(token!)) throw new Error("TE_TOKEN must be a token from `tenure token create`.")
  return { url: `${url.origin}${url.pathname}`.replace(/\/+$/, ""), token: token! }
}

export function read(home: string): Info | undefined {
  try {
    return parse(JSON.parse(new TextDecoder().decode(readFileSync(path(home)))))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined
    throw new Error(`${path(home)} cannot be read. \`tenure team join\` writes it again.`, { cause: error })
  }
}

export const write = (home: string, info: Info): void => Home.writePrivate(path(home), JSON.stringify(info))
export const remove = (home: string): void => rmSync(path(home), { force: true })
