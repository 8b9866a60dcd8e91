export * as Verdict from "./verdict"
import { Flag } from "@tenure/schema/flag"
import { Predicate, Schema } from "effect"
import { Answer } from "../side-call/answer"
import { Excerpt } from "./excerpt"

const MIN_CONFIDENCE = 0.7
const REASON_CHARS = 300

const extra = Schema.optionalKey(Schema.Unknown)
const read = Answer.reader(
  Schema.Struct({
    stuck: Schema.Literals([true, false, "true", "false"]),
    confidence: Answer.Numeric.pipe(Schema.decodeTo(Flag.Verdict.fields.confidence)),
    remedy: extra,
    reason: extra,
  }),
)
const isRemedy = Schema.is(Flag.Remedy)

export function parse(answer: string): Flag.Verdict | undefined {
  const found = read(answer)
  return (
    found && {
      stuck: String(found.stuck) === "true",
      confidence: found.confidence,
      remedy: isRemedy(found.remedy) ? found.remedy : undefined,
      reason: Predicate.isString(found.reason) ? Excerpt.line(found.reason, REASON_CHARS) : undefined,
    }
  )
}

export const convicts = (verdict: Flag.Verdict): boolean => verdict.stuck && verdict.confidence >= MIN_CONFIDENCE
