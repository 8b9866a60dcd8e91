export * as Page from "./page"
import { Context, type Effect } from "effect"

export const ENTRY = "page.html"

/** By name. Each name but `ENTRY` holds a hash of the text. */
export type Files = Readonly<Record<string, { readonly type: string; readonly text: string }>>

/** The dashboard, which the server serves without knowing where it comes from. */
export class Service extends Context.Service<Service, { readonly files: Effect.Effect<Files, Error> }>()(
  "@tenure/Page",
) {}
