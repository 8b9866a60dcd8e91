export * as Environment from "./environment"

/** These say where Tenure is and whether it runs. They are no settings, and some are secrets. */
const NOT_SETTINGS = /^TE_(HOME|DISABLE|(\w+_)?(URL|TOKEN))$/i

/** The `TE_<KEY>` values of an environment, by setting key. */
export function settings(env: NodeJS.ProcessEnv): Record<string, string> {
  const named = Object.entries(env).filter(([name]) => /^TE_\w/i.test(name) && !NOT_SETTINGS.test(name))
  return Object.fromEntries(named.map(([name, value]) => [name.slice("TE_".length).toLowerCase(), value ?? ""]))
}

export const isDisabled = (env: NodeJS.ProcessEnv): boolean =>
  !/^(|0|false|off|no)$/i.test(env.TE_DISABLE?.trim() ?? "")
