export * as Environment from "./environment"

/** These say where Tenure is and whether it runs, or are secrets, perhaps of another tool with this prefix. */
const NOT_SETTINGS = /^TE_(HOME|DISABLE|\w*(URL|DSN|TOKEN|KEY|SECRET|PASS(WORD)?|CREDENTIALS?))$/i

/** The `TE_<KEY>` values of an environment, by setting key. */
export function settings(env: NodeJS.ProcessEnv): Record<string, string> {
  const named = Object.entries(env).filter(([name]) => /^TE_\w/i.test(name) && !NOT_SETTINGS.test(name))
  return Object.fromEntries(named.map(([name, value]) => [name.slice("TE_".length).toLowerCase(), value ?? ""]))
}

export const isDisabled = (env: NodeJS.ProcessEnv): boolean =>
  !/^(|0|false|off|no)$/i.test(env.TE_DISABLE?.trim() ?? "")
