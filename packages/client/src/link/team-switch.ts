export * as TeamSwitch from "./team-switch"
import type { DaemonFile } from "./daemon-file"
import { Version } from "./version"

/** Whether this process knows of a team that the running service does not. Each hook asks, so it loads no module of Node's. */
export function isDue({ version, background, team }: DaemonFile.Info): boolean {
  const knowsTeam = Boolean(process.env.TE_URL || process.env.TE_DATABASE_URL?.trim())
  return knowsTeam && background === true && !team && version === Version.current
}
