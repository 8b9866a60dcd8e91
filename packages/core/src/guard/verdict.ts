export * as Verdict from "./verdict"
import { Flag } from "@tenure/schema/flag"
import { Option, Predicate, Schema } from "effect"
import { Excerpt } from "./excerpt"

const MIN_CONFIDENCE = 0.7
const REASON_CHARS = 300

const { stuck, confidence } = Flag.Verdict.fields
const extra = Schema.optionalKey(Schema.Unknown)
const decode = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Struct({ stuck, confidence, remedy: extra, reason: extra })),
)
const isRemedy = Schema.is(Flag.Remedy)

/** The one JSON object in an answer, which may stand in a code fence or after a sentence. */
export function parse(answer: string): Flag.Verdict | undefined {
  const found = Option.getOrUndefined(decode(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)))
  return (
    found && {
      stuck: found.stuck,
      confidence: found.confidence,
      remedy: isRemedy(found.remedy) ? found.remedy : undefined,
      reason: Predicate.isString(found.reason) ? Excerpt.line(found.reason, REASON_CHARS) : undefined,
    }
  )
}

export const convicts = (verdict: Flag.Verdict): boolean => verdict.stuck && verdict.confidence >= MIN_CONFIDENCE
