export * as Format from "./format"
import type { Report } from "@tenure/schema/report"

const LOCALE = "en-US"
const money = (digits: number): Intl.NumberFormat =>
  new Intl.NumberFormat(LOCALE, {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: digits,
    signDisplay: "negative",
  })
const [cents, fractions] = [money(2), money(4)]
const numbers = (options: Intl.NumberFormatOptions): ((value: number) => string) => {
  const format = new Intl.NumberFormat(LOCALE, options)
  return (value) => format.format(value)
}
const dates = (options: Intl.DateTimeFormatOptions): ((at: number) => string) => {
  const format = new Intl.DateTimeFormat(LOCALE, { hourCycle: "h23", ...options })
  return (at) => format.format(at)
}

export const count = numbers({ maximumFractionDigits: 0 })
export const compact = numbers({ notation: "compact", maximumFractionDigits: 1 })
export const percent = numbers({ style: "percent", maximumFractionDigits: 1 })
export const axisUsd = numbers({ style: "currency", currency: "USD", notation: "compact", maximumSignificantDigits: 3 })
const dayAndTime = dates({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" })
export const date = dates({ dateStyle: "medium" })
export const calendarDay = dates({ month: "short", day: "numeric", timeZone: "UTC" })
export const calendarMonth = dates({ month: "short", year: "numeric", timeZone: "UTC" })

const HALF_YEAR_MS = 182 * 86_400_000

/** Long ago, the year says more than the hour. */
export const time = (at: number): string => (Math.abs(Date.now() - at) < HALF_YEAR_MS ? dayAndTime(at) : date(at))

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`

export function usd(cost: number | undefined): string {
  if (cost === undefined) return "unknown"
  return (cost !== 0 && Math.abs(cost) < 0.01 ? fractions : cents).format(cost)
}

export function cost({ cost: whole, known_cost }: Report.Totals): string {
  return whole === undefined && known_cost > 0 ? `${usd(known_cost)} + unknown` : usd(whole)
}

export function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`
}

export const allTokens = ({ input, cache_read, cache_write, output }: Report.Totals["tokens"]): number =>
  input + cache_read + cache_write + output

/** The last two parts of a project's remote or folder. */
export const project = (id: string): string => id.split(/[\\/]/).filter(Boolean).slice(-2).join("/") || id
