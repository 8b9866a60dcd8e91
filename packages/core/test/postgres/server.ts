import { join } from "node:path"
import { SQL } from "bun"
import { locate } from "./programs"

const programs = locate()

/** Tests that need PostgreSQL skip themselves by this. In CI they fail instead. */
export const noPostgres = programs === undefined && !process.env.CI

export type PostgresServer = Awaited<ReturnType<typeof startPostgres>>

/** A real PostgreSQL on a free loopback port. It ends with this process at the latest. */
export async function startPostgres({ fsync = false } = {}) {
  if (!programs) throw new Error("PostgreSQL is not installed. `script/test` gets it where it can.")
  const keeper = Bun.spawn([process.execPath, join(import.meta.dir, "keeper.ts"), programs, fsync ? "on" : "off"], {
    stdin: "pipe",
    stderr: "inherit",
  })
  const answers = keeper.stdout.pipeThrough(new TextDecoderStream()).getReader()
  async function order(line: "start" | "crash") {
    await keeper.stdin.write(`${line}\n`)
    await keeper.stdin.flush()
    const { value } = await answers.read()
    if (!value) throw new Error(`PostgreSQL did not ${line}`)
    return Number(value)
  }
  const origin = `postgres://tenure@127.0.0.1:${await order("start")}`
  keeper.unref()

  async function query(text: string, url = `${origin}/postgres`): Promise<unknown[]> {
    await using sql = new SQL({ url, max: 1 })
    return [...(await sql.unsafe(text))]
  }
  let databases = 0
  return {
    query,
    /** The URL of a new, empty database. */
    async database() {
      const name = `tenure_${databases++}`
      await query(`CREATE DATABASE ${name}`)
      return `${origin}/${name}`
    },
    /** The URL of a new, empty schema: as good as a database, and far cheaper. */
    async schema() {
      const name = `tenure_${databases++}`
      await query(`CREATE SCHEMA ${name}`)
      return `${origin}/postgres?options=${encodeURIComponent(`-csearch_path=${name}`)}`
    },
    /** Ends it with no checkpoint, as a power cut would. */
    crash: () => order("crash"),
    start: () => order("start"),
    async stop() {
      keeper.ref()
      await keeper.stdin.end()
      await keeper.exited
    },
  }
}

let shared: Promise<PostgresServer> | undefined

/** One server for all of this process's tests that do not stop it. */
export const sharedPostgres = () => (shared ??= startPostgres())

/** The URL of an empty store on the shared server. */
export const freshPostgres = async () => (await sharedPostgres()).schema()
