export * as TeamProject from "./team-project"
import { isAbsolute } from "node:path"
import { Identity } from "@tenure/core/project/identity"
import { PathProject } from "@tenure/core/team/path-project"
import { Role } from "./role"

/** The team's ID for what a user calls a project. A folder is looked at here, since the team has no such folder. */
export const named = async (home: string, name: string): Promise<string> =>
  isAbsolute(name) ? PathProject.ofMachine(Role.machineId(home), (await Identity.of(name)).id) : name
