export * as Marker from "./marker"

/** The one tool that Tenure gives the agent. */
export const RECALL_TOOL = "tenure_recall"

export function trimmed(ref: string): string {
  return `[trimmed; ${RECALL_TOOL} ${ref}]`
}

export function masked(ref: string, outlined: boolean): string {
  return `[old output${outlined ? ", cut to an outline and the names in it" : " left out"}; ${RECALL_TOOL} ${ref}]`
}
