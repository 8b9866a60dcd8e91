import type { ReactNode } from "react"

/** Each is a colour variable of style.css. */
export type Tone = "good" | "warn" | "bad" | "side" | "mantine-color-anchor"

export function Tag({ tone, children }: { readonly tone?: Tone; readonly children: ReactNode }): ReactNode {
  return (
    <span className="tag" style={{ color: `var(--${tone ?? "mantine-color-dimmed"})` }}>
      {children}
    </span>
  )
}
