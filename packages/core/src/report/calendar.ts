export * as Calendar from "./calendar"
import { DateTime, Option } from "effect"

const HOUR_MS = 3_600_000
/** From a day's start, this lands in the next day whether the day has 23 hours or 25. */
const INTO_NEXT_DAY_MS = 30 * HOUR_MS

/** A day in a time zone: from its first millisecond up to, and without, `until`. */
export interface Day {
  readonly name: string
  readonly from: number
  readonly until: number
}

/** The zone's one proper name, or nothing when there is no such zone. */
export const zoneNamed = (name: string): string | undefined => Option.getOrUndefined(DateTime.zoneMakeNamed(name))?.id

export const localZone = (): string => DateTime.zoneMakeLocal().id

const startOf = (at: number, timeZone: string): DateTime.Zoned =>
  DateTime.startOf(DateTime.makeZonedUnsafe(at, { timeZone }), "day")

export function dayAt(at: number, zone: string): Day {
  const start = startOf(at, zone)
  const from = DateTime.toEpochMillis(start)
  return {
    name: DateTime.formatIsoDate(start),
    from,
    until: DateTime.toEpochMillis(startOf(from + INTO_NEXT_DAY_MS, zone)),
  }
}

/** Nothing for a date that no calendar has. */
export function dayNamed(name: string, timeZone: string): Day | undefined {
  const noon = Option.getOrUndefined(DateTime.makeZoned(`${name}T12:00:00Z`, { timeZone, adjustForTimeZone: true }))
  const day = noon && dayAt(DateTime.toEpochMillis(noon), timeZone)
  return day?.name === name ? day : undefined
}

/** The days of a zone that share some time with this one. */
export function overlapping({ from, until }: Day, zone: string): Day[] {
  const days = [dayAt(from, zone)]
  while (days.at(-1)!.until < until) days.push(dayAt(days.at(-1)!.until, zone))
  return days
}
