// Keeps a throw-away PostgreSQL for as long as its standard input is open, so that not even a killed test leaves one.
// It obeys the lines `start` and `crash`, and answers each with the port.
import { execFileSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const NOBODY = 65_534
const [programs = "", fsync = ""] = process.argv.slice(2)

// PostgreSQL refuses to run as root.
if (process.getuid?.() === 0) {
  process.setgid!(NOBODY)
  process.setuid!(NOBODY)
}

const folder = mkdtempSync(join(tmpdir(), "tenure-pg-"))
const [data, log] = [join(folder, "data"), join(folder, "log")]
const run = (program: string, ...args: string[]) =>
  execFileSync(join(programs, program), ["-D", data, ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, LC_ALL: "C" },
    stdio: ["ignore", "ignore", "inherit"],
  })

function freePort(): number {
  // Below the ports lent to outgoing connections, one of which could take it during a restart.
  const port = 10_000 + Math.floor(Math.random() * 10_000)
  try {
    Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } }).stop(true)
    return port
  } catch {
    return freePort()
  }
}

// Ctrl-C ends the test, which closes the input; this process must outlive it to clean up.
process.on("SIGINT", () => {})
let running = false
try {
  run("initdb", "--username=tenure", "--auth=trust", "--encoding=UTF8", "--no-sync")
  const port = freePort()
  const options = `-p ${port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=${fsync}`
  for await (const order of console) {
    if (order === "start") run("pg_ctl", "start", "--wait", "--log", log, "-o", options)
    else if (order === "crash") run("pg_ctl", "stop", "--mode=immediate")
    else continue
    running = order === "start"
    console.log(port)
  }
} finally {
  if (running) run("pg_ctl", "stop", "--mode=immediate")
  rmSync(folder, { recursive: true, force: true })
}
