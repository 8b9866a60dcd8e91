export * as PageBuild from "./page-build"
import { join, posix } from "node:path"
import { Page } from "@tenure/server/page/page"

/** The single executable has no sources, so its build defines this as the result of `files`. */
declare const TENURE_PAGE: Page.Files | undefined

export async function files(): Promise<Page.Files> {
  if (typeof TENURE_PAGE !== "undefined") return TENURE_PAGE
  const hashed = "assets/[hash].[ext]"
  const { outputs } = await Bun.build({
    entrypoints: [join(import.meta.dir, "..", "..", "..", "web", "src", Page.ENTRY)],
    naming: { chunk: hashed, asset: hashed },
    define: { "process.env.NODE_ENV": '"production"' },
    jsx: { runtime: "automatic", development: false },
    minify: true,
  })
  const named = outputs.map(async (file) => {
    const name = posix.normalize(file.path.replaceAll("\\", "/"))
    return [name, { type: file.type, text: await file.text() }] as const
  })
  return Object.fromEntries(await Promise.all(named))
}
