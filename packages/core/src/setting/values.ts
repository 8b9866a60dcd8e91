export * as Values from "./values"
import type { Field } from "@tenure/schema/field"
import type { Setting } from "@tenure/schema/setting"
import type { Key } from "./key"

export interface Layer {
  readonly source: Setting.Source
  readonly texts: Field.Environment
}

export interface Found<A> {
  readonly value: A
  readonly source: Setting.Source
  readonly problem?: string
}

/** The settings in force for one project, under one host's environment. */
export interface Interface {
  readonly get: <A>(key: Key.Info<A>) => A
  readonly find: <A>(key: Key.Info<A>) => Found<A>
  /** The keys that some layer sets. */
  readonly names: () => string[]
}

/** Layers come weakest first. A value that cannot be read leaves the weaker one in force. */
export function make(layers: readonly Layer[]): Interface {
  const find = <A>(key: Key.Info<A>): Found<A> => {
    let found: Found<A> = { value: key.fallback, source: "default" }
    for (const { source, texts } of layers) {
      const text = String(texts[key.name] ?? "").trim()
      if (text === "") continue
      const reading = key.read(text)
      const label = source === "environment" ? `TE_${key.name.toUpperCase()}` : key.name
      const problem = reading.problem && `${label} is ${JSON.stringify(text)}: ${reading.problem}`
      found =
        "value" in reading
          ? { value: reading.value, source, problem }
          : { ...found, problem: `${problem}, so it is ignored` }
    }
    return found
  }
  return { find, get: (key) => find(key).value, names: () => layers.flatMap((layer) => Object.keys(layer.texts)) }
}
