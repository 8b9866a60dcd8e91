export * as Progress from "./progress"

const WIDTH = 30
const REDRAW_MS = 100
const MEGABYTE = 1e6

export interface Interface extends Disposable {
  readonly show: (doneBytes: number, totalBytes: number) => void
}

/** A bar on standard error, when that is a terminal. It leaves nothing behind. */
export function bar(label: string): Interface {
  let drawnAt = 0
  const draw = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r${text}\u001b[K`)
  }
  return {
    show(done, total) {
      if (Date.now() - drawnAt < REDRAW_MS) return
      drawnAt = Date.now()
      const filled = "█".repeat(Math.round((WIDTH * done) / Math.max(1, total)))
      draw(`${label} ${filled.padEnd(WIDTH, "░")} ${Math.round(done / MEGABYTE)} of ${Math.ceil(total / MEGABYTE)} MB`)
    },
    [Symbol.dispose]: () => draw(""),
  }
}
