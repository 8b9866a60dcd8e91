export * as Format from "./format"

export function usd(cost: number | undefined): string {
  if (cost === undefined) return "unknown"
  const size = Math.abs(cost)
  return `${cost < 0 ? "-" : ""}$${size.toFixed(size > 0 && size < 0.1 ? 4 : 2)}`
}

export const count = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",")

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`

export function span(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, "0")}s`
}

/** In the user's time zone. */
export function time(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000)
  return local.toISOString().slice(0, 16).replace("T", " ")
}
