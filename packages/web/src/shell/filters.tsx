import { NativeSelect, SegmentedControl } from "@mantine/core"
import type { ReactNode } from "react"
import { Period } from "../period"
import { Route } from "../route"
import { Projects } from "../service/projects"

export function ProjectFilter({ value, orAll }: { readonly value?: string; readonly orAll?: boolean }): ReactNode {
  const projects = new Set([...(Projects.useAll() ?? []), ...(value ? [value] : [])])
  return (
    <NativeSelect
      aria-label="Project"
      w={250}
      value={value ?? ""}
      onChange={({ target }) => Route.change({ project: target.value })}
      data={[...(orAll ? [{ value: "", label: "All projects" }] : []), ...projects]}
    />
  )
}

export function Filters({ route }: { readonly route: Route.Info }): ReactNode {
  return (
    <>
      <ProjectFilter value={route.project} orAll />
      <SegmentedControl
        aria-label="Period"
        bg="var(--wash)"
        data={[...Period.ALL]}
        value={Period.of(route).value}
        onChange={(period) => Route.change({ period })}
      />
    </>
  )
}
