export * as ModelName from "./model-name"

export interface Ref {
  readonly providerID: string
  readonly id: string
  readonly variant?: string
}

export const format = ({ providerID, id, variant }: Ref): string =>
  `${providerID}/${id}${variant && variant !== "default" ? `#${variant}` : ""}`

/** The model's own ID may hold `/`, `:` or `@`. */
export function parse(name: string): Ref {
  const [, providerID, id, variant] = /^([^/]+)\/([^#]+)(?:#(.+))?$/.exec(name) ?? []
  if (!providerID || !id)
    throw new Error(`opencode names a model provider/model or provider/model#variant, not "${name}"`)
  return { providerID, id, variant }
}
