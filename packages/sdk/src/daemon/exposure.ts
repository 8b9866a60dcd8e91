export * as Exposure from "./exposure"
import { isIP } from "node:net"
import { Server } from "@tenure/server/server"

/** How far a service can be reached. With neither, only from its own machine. */
export interface Info {
  /** The address to listen on. */
  readonly host?: string
  /** The names under which it is called, by a proxy or directly. */
  readonly names?: readonly string[]
}

const EVERYWHERE: Partial<Record<string, string>> = { "0.0.0.0": Server.LOOPBACK, "::": "[::1]" }

/** The host in the URL under which this machine reaches it. */
export const localHost = ({ host = Server.LOOPBACK }: Info): string =>
  EVERYWHERE[host] ?? (isIP(host) === 6 ? `[${host}]` : host)

export const isOpen = (info: Info): boolean => (info.host ?? "") in EVERYWHERE || !Server.isLoopback(localHost(info))

/** A web page can point a name of its own at this service, but not an IP address. */
export function answersTo(info: Info): (hostname: string) => boolean {
  const names = [localHost(info), ...(info.names ?? [])].map((name) => name.toLowerCase())
  return (hostname) =>
    Server.isLoopback(hostname) ||
    names.includes(hostname) ||
    (isOpen(info) && isIP(hostname.replace(/^\[|\]$/g, "")) > 0)
}
