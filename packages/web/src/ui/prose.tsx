import type { ReactNode } from "react"

/** The service's own sentences, which put commands in backticks. */
export const Prose = ({ text }: { readonly text: string }): ReactNode =>
  text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))
