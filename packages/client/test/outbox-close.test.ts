import { expect, test } from "bun:test"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { DaemonFile } from "../src/link/daemon-file"
import { Line } from "../src/link/line"
import { Outbox } from "../src/link/outbox"
import { Spool } from "../src/link/spool"
import { Version } from "../src/link/version"

test("closing on a hung service spools the events, and leaves no request open to hold the host", async () => {
  const home = mkdtempSync(join(tmpdir(), "tenure-"))
  using cleanUp = new DisposableStack()
  cleanUp.defer(() => rmSync(home, { recursive: true }))
  const info = { url: "http://127.0.0.1:1", token: "t", pid: process.pid, version: Version.current }
  await Bun.write(DaemonFile.path(home), JSON.stringify(info))
  const signals: AbortSignal[] = []
  const line = Line.create({ home, command: [] }, (_, { signal }) => {
    signals.push(signal!)
    return new Promise(() => {})
  })
  const outbox = Outbox.create({ line, scrub: (event) => event, onError: console.error })
  outbox.add({ id: "1", host: "pi", session: "s", directory: home, type: "prompt", text: "hi" })
  while (signals.length === 0) await Bun.sleep(5)

  expect(await outbox.close(10)).toBe(false)
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true])
  expect(Spool.files(home)).toHaveLength(1)
})
