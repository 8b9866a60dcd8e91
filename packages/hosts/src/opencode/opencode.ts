export * as Opencode from "./opencode"
import { existsSync } from "node:fs"
import type { Adapter } from "../adapter"
import { OpencodeHistory } from "./history"
import { Install } from "./install"
import { OneShot } from "./one-shot"
import { Program } from "./program"

export const adapter: Adapter.Interface = {
  name: "opencode",
  followsSessionModel: true,
  toollessSideCalls: true,
  present: (env) => Program.locate(env) !== undefined || existsSync(Install.configFolder(env)),
  install: Install.install,
  uninstall: Install.uninstall,
  doctor: Install.doctor,
  oneShot: OneShot.call,
  history: OpencodeHistory.find,
}
