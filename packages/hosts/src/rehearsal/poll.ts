export * as Poll from "./poll"

const EVERY_MS = 100
const LIMIT_MS = 60_000

/** The first truthy value that `look` gives. Past the limit it rejects, naming what was waited for. */
export async function until<T>(
  what: string,
  look: () => T | Promise<T>,
  limitMs: number = LIMIT_MS,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = Date.now() + limitMs
  for (;;) {
    const found = await look()
    if (found) return found as Exclude<NonNullable<T>, false>
    if (Date.now() > deadline) throw new Error(`Waited ${limitMs / 1000} s in vain for ${what}.`)
    await Bun.sleep(EVERY_MS)
  }
}
