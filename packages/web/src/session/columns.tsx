export * as Columns from "./columns"
import { Format } from "../format"
import type { Column } from "../ui/grid"

interface Described {
  readonly project?: string
  readonly host?: string
  readonly model?: string
}

/** What every list of sessions says of one. */
export const about: readonly Column<Described>[] = [
  {
    title: "Project",
    kind: "wide",
    cell: ({ project = "" }) => <span title={project}>{Format.project(project)}</span>,
  },
  { title: "Host", cell: ({ host }) => host },
  { title: "Model", cell: ({ model }) => model ?? "(not named)" },
]
