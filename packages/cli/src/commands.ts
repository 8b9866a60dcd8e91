import { backup, restore } from "./commands/backup"
import { config } from "./commands/config"
import { dashboard } from "./commands/dashboard"
import { demo } from "./commands/demo"
import { doctor } from "./commands/doctor"
import { facts } from "./commands/facts"
import { forget } from "./commands/forget"
import { guard } from "./commands/guard"
import { handover } from "./commands/handover"
import { importHistory } from "./commands/import"
import { install, uninstall } from "./commands/install"
import { replay } from "./commands/replay"
import { report } from "./commands/report"
import { savings } from "./commands/savings"
import { serve } from "./commands/serve"
import { sessions } from "./commands/sessions"
import { sideCall } from "./commands/side-call"
import { sideCalls } from "./commands/side-calls"
import { status } from "./commands/status"
import { stop } from "./commands/stop"
import { team } from "./commands/team"
import { token } from "./commands/token"
import { tools } from "./commands/tools"
import { work } from "./commands/work"

/** In the order of `--help`. Every run loads them all, so each imports what is heavy only once it runs. */
export const commands = [
  install,
  uninstall,
  status,
  doctor,
  config,
  importHistory,
  report,
  dashboard,
  sessions,
  forget,
  facts,
  guard,
  tools,
  savings,
  replay,
  handover,
  sideCall,
  sideCalls,
  backup,
  restore,
  demo,
  team,
  token,
  serve,
  stop,
  work,
] as const
