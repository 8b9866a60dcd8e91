export * as Contents from "./contents"
import type { Client } from "@tenure/client"

/** Relative, so that it is the same project on every machine. */
export const DIRECTORY = "shop"

/** What a user has stored, as the API shows it. */
export const read = async (client: Client) => ({
  sessions: await client.session.list(),
  handovers: await client.handover.list(),
  side_calls: await client.sideCall.list(),
  flags: await client.guard.list(),
  facts: await client.fact.list({ directory: DIRECTORY }),
  tokens: await client.token.list(),
  settings: (await client.setting.resolve({ directory: DIRECTORY }))
    .filter(({ source }) => source !== "default")
    .map(({ key, value, source }) => ({ key, value, source })),
})
