export * as Pi from "./pi"
import { existsSync } from "node:fs"
import type { Launch } from "@tenure/client/link/launch"
import type { Adapter } from "../adapter"
import { Bundle } from "../bundle"
import { OwnFile } from "../config/own-file"
import { PiOneShot } from "./one-shot"
import { PiPaths } from "./paths"
import { PiTranscript } from "./transcript"

const extensionText = async (target: Launch.Target): Promise<string> =>
  `const TENURE_TARGET = ${JSON.stringify(target)};\n${await Bundle.build("pi")}`

export const adapter: Adapter.Interface = {
  name: PiPaths.NAME,
  followsSessionModel: false,
  toollessSideCalls: true,
  present: (env) => existsSync(PiPaths.folder(env)) || Bun.which("pi", { PATH: env.PATH ?? "" }) !== null,
  async install(target, env) {
    const changed = OwnFile.put(PiPaths.extension(env), await extensionText(target))
    return { changed, steps: changed.length > 0 ? ["Type /reload in a Pi that is running."] : [] }
  },
  uninstall: async (_, env) => ({ changed: OwnFile.remove(PiPaths.extension(env)), steps: [] }),
  async doctor(target, env) {
    const path = PiPaths.extension(env)
    const stale = existsSync(path) && !OwnFile.holds(path, await extensionText(target))
    const problem = `${path} is from another version or copy of Tenure: run \`tenure install pi\`.`
    return { installed: existsSync(path), problems: stale ? [problem] : [] }
  },
  oneShot: PiOneShot.run,
  transcript: PiTranscript.format,
}
