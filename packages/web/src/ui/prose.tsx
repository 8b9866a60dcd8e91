import type { ReactNode } from "react"

/** Text that puts commands in backticks, as facts and remedies do. Nothing else in it is markup. */
export const Prose = ({ text }: { readonly text: string }): ReactNode =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))
