export * as Day from "./day"

/** Midnight in the user's time zone, `offset` days from the day of `at`. */
export function start(at: number, offset: number = 0): number {
  const date = new Date(at)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + offset).getTime()
}
