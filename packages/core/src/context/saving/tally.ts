export * as Tally from "./tally"
import type { Saving } from "@tenure/schema/saving"
import { Batch } from "../mask/batch"

export const CHARS_PER_TOKEN = 4

export type Info = { -readonly [Key in "tokens" | "gross" | "rewrite_cost" | "recalls" | "recall_cost"]: number }

/** One mechanism's share of one request, in characters. */
export interface Share {
  /** Left out of the request. */
  savedChars: number
  /** The part of those that would have been sent for the first time. */
  freshChars: number
  /** In the request only because of the mechanism: what was recalled, and Tenure's own additions. */
  addedChars: number
  freshAddedChars: number
  rewrittenChars: number
  recalls: number
}

export type Shares = Record<Saving.Mechanism, Share>

export const COLUMNS = ["tokens", "gross", "rewrite_cost", "recalls", "recall_cost"] as const

export function none(): Share {
  return { savedChars: 0, freshChars: 0, addedChars: 0, freshAddedChars: 0, rewrittenChars: 0, recalls: 0 }
}

/** What carries over to the next request. */
export function carried({ savedChars, addedChars }: Share): Share {
  return { ...none(), savedChars, addedChars }
}

/** Prices a share of a request of `chars`. `rates` are in USD per token; without them only tokens count. */
export function of(share: Share, chars: number, cold: boolean, rates: Batch.Weights | undefined): Info {
  const { read, write, output } = rates ?? { read: 0, write: 0, output: 0 }
  const sending = (all: number, fresh: number): number => (cold ? all * write : all * read + fresh * (write - read))
  const asking = share.recalls * (chars * read + Batch.RECALL_CHARS * output)
  return {
    tokens: share.savedChars / CHARS_PER_TOKEN,
    gross: sending(share.savedChars, share.freshChars) / CHARS_PER_TOKEN,
    rewrite_cost: cold ? 0 : (share.rewrittenChars * (write - read)) / CHARS_PER_TOKEN,
    recalls: share.recalls,
    recall_cost: (asking + sending(share.addedChars, share.freshAddedChars)) / CHARS_PER_TOKEN,
  }
}

export function net({ gross, rewrite_cost, recall_cost }: Info): number {
  return gross - rewrite_cost - recall_cost
}
