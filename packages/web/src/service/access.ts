export * as Access from "./access"
import { type Client, createClient } from "@tenure/client"
import { ServiceError } from "@tenure/client/transport"
import { useSyncExternalStore } from "react"
import { Route } from "../route"

const STORAGE_KEY = "tenure-token"
/** The page may sit under a path of a proxy's. */
const url = new URL(".", location.href).href.slice(0, -1)

export interface State {
  readonly token?: string
  /** Why the last way in failed. */
  readonly fault?: string
}

let state: State = { token: localStorage.getItem(STORAGE_KEY) ?? undefined }
const changes = new EventTarget()

function set(next: State): void {
  state = next
  if (next.token === undefined) localStorage.removeItem(STORAGE_KEY)
  else localStorage.setItem(STORAGE_KEY, next.token)
  changes.dispatchEvent(new Event("change"))
}

export function subscribe(changed: () => void): () => void {
  changes.addEventListener("change", changed)
  return () => changes.removeEventListener("change", changed)
}

export const useCurrent = (): State => useSyncExternalStore(subscribe, () => state)

export const client = (token: string = state.token ?? ""): Client => createClient({ url, token })

export const signOut = (fault?: string): void => set({ fault })

export async function signIn(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new ServiceError(401, "Unauthorized", "That is not a token.")
  await client(token).service.health()
  set({ token })
}

/** An address holds only a ticket, good for one use, so the browser's history never sees the token. */
async function redeem(): Promise<void> {
  const { ticket, ...route } = Route.parse(location.hash)
  if (ticket === undefined) return
  history.replaceState(null, "", Object.keys(route).length > 0 ? Route.href(route) : location.pathname)
  const request = { method: "POST", headers: { "x-tenure-ticket": encodeURIComponent(ticket) } }
  const response = await fetch(`${url}/sign-in`, request).catch(() => undefined)
  if (response?.ok) set({ token: await response.text() })
  else if (state.token === undefined) signOut("That link has been used, or has expired.")
}

/** Takes the ticket in the address, now and whenever another is pasted there. Tabs sign in and out together. */
export function begin(): Promise<void> {
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key === STORAGE_KEY) set({ token: newValue ?? undefined })
  })
  addEventListener("hashchange", () => void redeem())
  return redeem()
}
