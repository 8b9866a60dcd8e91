export * as Remote from "./remote"
import { fileURLToPath } from "node:url"

export type Info = { readonly address: string } | { readonly path: string }

/** `user@host:path`. One letter before the colon is a Windows drive. */
const SCP_LIKE = /^(?:[^/\\]*@)?([^/\\:@]{2,}):(.*)$/

/** Where a git remote points: the same address over SSH and HTTPS, and with no user, password or query in it. */
export function parse(url: string): Info | undefined {
  if (!url.includes("://")) {
    const [, host, path] = SCP_LIKE.exec(url) ?? []
    return host === undefined ? { path: url } : { address: address(host, path ?? "") }
  }
  // Cut by hand, since git takes a password with characters that would end the host in a URL.
  const parsed = URL.parse(url.replace(/:\/\/[^/]*:.*@/, "://"))
  if (!parsed) return undefined
  if (parsed.protocol === "file:") return { path: fileURLToPath(`file://${parsed.pathname}`) }
  return { address: address(parsed.protocol.startsWith("http") ? parsed.host : parsed.hostname, parsed.pathname) }
}

function address(host: string, path: string): string {
  return [host, ...path.split("/").filter(Boolean)]
    .join("/")
    .toLowerCase()
    .replace(/\.git$/, "")
}
