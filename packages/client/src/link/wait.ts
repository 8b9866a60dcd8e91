export * as Wait from "./wait"

/** Never keeps the host's process alive. */
export const sleep = (ms: number): Promise<void> => new Promise((resume) => void setTimeout(resume, ms).unref())

/** The work's result, or nothing once the limit has passed. The signal aborts then. */
export async function atMost<T>(limitMs: number, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const late = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  const limit = new Promise<undefined>((giveUp) => {
    timer = setTimeout(() => {
      giveUp(undefined)
      late.abort()
    }, limitMs)
  })
  try {
    return await Promise.race([limit, work(late.signal)])
  } finally {
    clearTimeout(timer)
  }
}
