export * as Program from "./program"
import { Command } from "../command"

/** opencode's two lines differ in nearly every hook, and in some flags. */
export type Line = "2.x" | "1.x"

/** The plugin names the very program that it ran in, which need not be on the PATH. */
export const locate = (env: NodeJS.ProcessEnv): string | undefined =>
  env.TENURE_OPENCODE ?? Bun.which("opencode", { PATH: env.PATH ?? env.Path ?? "" }) ?? undefined

export async function line(program: string, options: Command.Options): Promise<Line> {
  const { stdout } = await Command.run([program, "--version"], options)
  return Number(/\d+/.exec(stdout)?.[0]) === 1 ? "1.x" : "2.x"
}

/** For `opencode run`, from `provider/model#variant`. */
export function modelFlags(of: Line, model: string | undefined): string[] {
  if (model === undefined) return []
  const [name, variant] = of === "2.x" ? [model] : model.split("#")
  return [`--model=${name}`, ...(variant ? [`--variant=${variant}`] : [])]
}

/** From the output of `opencode run --format json`. */
export const sessionIn = (output: string): string | undefined => /"sessionID":"(\w+)"/.exec(output)?.[1]
