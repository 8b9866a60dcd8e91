// Finds Chromium. Run as a script, it first gets it where it can, and says so when it cannot.
import { existsSync } from "node:fs"
import { fromDebian } from "../../core/test/install"

const NAMES = ["google-chrome", "chromium", "chromium-browser"]
const ELSEWHERE = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  `${process.env.PROGRAMFILES}\\Google\\Chrome\\Application\\chrome.exe`,
]

export const locate = (): string | undefined =>
  NAMES.map((name) => Bun.which(name)).find((path) => path !== null) ?? ELSEWHERE.find((path) => existsSync(path))

if (import.meta.main) {
  if (!locate()) fromDebian("chromium")
  console.log(
    locate() ??
      "Chromium is missing, so every test of the dashboard in a browser is SKIPPED. Install it (Debian: apt install chromium).",
  )
}
