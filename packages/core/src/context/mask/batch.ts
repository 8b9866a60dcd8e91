export * as Batch from "./batch"

/** What the agent writes to recall something. */
export const RECALL_CHARS = 80
/** A batch must win this share of what the rest of the session would cost: a near tie is better left for later. */
const MIN_GAIN_SHARE = 0.005

/** What a token costs, in any one unit. */
export interface Weights {
  /** Sent again while the cache holds it. */
  readonly read: number
  /** Sent for the first time, or after something before it has changed. */
  readonly write: number
  readonly output: number
}

/** Most providers' prices, as multiples of the input price. They stand in where a model's own are unknown. */
export const USUAL_WEIGHTS: Weights = { read: 0.1, write: 1.25, output: 5 }

export interface Outlook {
  readonly weights: Weights
  /** The cache is known to have expired, so this request is written anew whatever is done. */
  readonly cold: boolean
  /** The requests that are likely to follow this one. */
  readonly remaining: number
  /** The length of this request, and of its start that the one before it had too. */
  readonly chars: number
  readonly cachedChars: number
}

export interface Candidate {
  /** Where the output starts in the request. */
  readonly offset: number
  readonly savedChars: number
  /** What a recall would bring back. */
  readonly wholeChars: number
  /** That the agent asks for it again. */
  readonly recallChance: number
}

/** What masking one output is worth, apart from the rewrite that it shares with the rest of its batch. */
export function worth(candidate: Candidate, { weights, remaining, chars }: Outlook): number {
  const saved = candidate.savedChars * (weights.write + weights.read * remaining)
  const recall =
    chars * weights.read +
    RECALL_CHARS * weights.output +
    candidate.wholeChars * (weights.write + (weights.read * remaining) / 2)
  return saved - recall * candidate.recallChance * Math.min(1, remaining / 10)
}

/** What it costs to change the request at this offset: all that follows is written instead of read. */
export function rewrite(offset: number, { weights, cold, cachedChars }: Outlook): number {
  return cold ? 0 : Math.max(0, cachedChars - offset) * (weights.write - weights.read)
}

/** Of candidates that come latest first, those to mask now. Mostly none. */
export function choose<Item extends Candidate>(candidates: ReadonlyArray<Item>, outlook: Outlook): Item[] {
  const { weights, chars, remaining, cold } = outlook
  let best = { count: 0, gain: cold ? 0 : chars * weights.read * remaining * MIN_GAIN_SHARE }
  let total = 0
  candidates.forEach((candidate, index) => {
    total += worth(candidate, outlook)
    const gain = total - rewrite(candidate.offset, outlook)
    if (gain > best.gain) best = { count: index + 1, gain }
  })
  return candidates.slice(0, best.count)
}
