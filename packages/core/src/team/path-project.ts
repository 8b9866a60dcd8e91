export * as PathProject from "./path-project"
import { win32 } from "node:path"

// A project with no remote is known by its path. A team must also know whose path that is, or the `/workspace` of
// every runner would be one project.

/** Windows takes a leading slash too, so this holds for the paths of any machine. */
const within = (scope: string, project: string): string => (win32.isAbsolute(project) ? `${scope}:${project}` : project)

/** What the team calls a project of this machine. */
export const ofMachine = (machine: string, project: string): string => within(`machine-${machine.slice(0, 8)}`, project)

/** The same for a script that posts straight to the team, and is known only by its token. */
export const ofToken = (owner: string, project: string): string => within(`token-${owner}`, project)
