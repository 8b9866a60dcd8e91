export * as Prose from "./prose"
import { Vocabulary } from "./vocabulary"

const MAX_WORDS = 40

/** A proposed fact, split by what each part may say. */
export interface Info {
  /** What it quotes as advice, which needs evidence of success. */
  readonly advised: readonly string[]
  /** What it quotes as failing, as in "instead of `x`". */
  readonly blamed: readonly string[]
}

const BLAMES_NEXT = /\b(?:instead of|rather than|(?:there is|has) no|if|when)(?: the| plain| running)? $|^, not $/i
const BLAMES_LAST =
  /^ (?:script |task |target |command )?(?:fails|(?:is|does)(?: not|n't) (?:installed|found|available|defined|exist|work))\b/i
/** The only places for "no" and "not": they say how things are, and cannot forbid. */
const ABSENCE =
  /\b(?:(?:is|are)(?: not|n't) (?:installed|found|available|defined|set|running|generated|built|on)|(?:does|do)(?: not|n't) (?:exist|work))\b|\b(?:there is|has) no $/gi

export const quotedIn = (text: string): string[] => text.split("`").filter((_, index) => index % 2 === 1)

/** Nothing, when the text outside its backticks is more than the vocabulary allows. It may name a port that `error` names. */
export function read(text: string, error: string): Info | undefined {
  const parts = text.split("`")
  const around = parts.filter((_, index) => index % 2 === 0).map((part) => part.replaceAll("’", "'"))
  const prose = around
    .map((part) => part.replaceAll(ABSENCE, "is missing").replace(/^, not $/, "instead of"))
    .join(" ")
    .replaceAll(/\bport (\d{2,5})\b/g, (named, port: string) => (error.includes(`:${port}`) ? "port" : named))
    .replaceAll(/\b(?:e\.g|i\.e)\./g, "as")
    .replaceAll(/\bmake sure\b/gi, "ensure")
    .replaceAll(/'s\b|\.js\b|[—–]|(?<=[a-z])-(?=[a-z])| - /g, " ")
  const words = prose.match(/[a-z]+/gi) ?? []
  const isPlain = parts.length % 2 === 1 && /^[a-z ,.;:()]*$/i.test(prose) && !/[.:][a-z]/i.test(prose)
  if (!isPlain || words.length > MAX_WORDS || !words.every(Vocabulary.has)) return undefined
  const isBlamed = (_: string, at: number): boolean =>
    BLAMES_NEXT.test(around[at]!) || BLAMES_LAST.test(around[at + 1]!)
  const quoted = quotedIn(text)
  return { advised: quoted.filter((one, at) => !isBlamed(one, at)), blamed: quoted.filter(isBlamed) }
}
