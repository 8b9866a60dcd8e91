import { Skeleton } from "@mantine/core"
import type { ComponentType, ReactNode } from "react"
import type { Route } from "../route"
import { Projects } from "../service/projects"
import { ProjectFilter } from "../shell/filters"
import { Empty } from "../ui/empty"
import { Heading } from "../ui/heading"

interface Props {
  readonly route: Route.Info
  readonly title: string
  readonly of: ComponentType<{ readonly project: string }>
}

/** A view of one project: the chosen one, else the one with the most spend. */
export function ProjectView({ route, title, of: Body }: Props): ReactNode {
  const projects = Projects.useAll()
  const project = route.project ?? projects?.[0]
  return (
    <>
      <Heading title={title} note="Changes apply from the next session on">
        {project && <ProjectFilter value={project} />}
      </Heading>
      {project && <Body key={project} project={project} />}
      {!project && !projects && <Skeleton aria-busy height={240} radius="md" />}
      {!project && projects && (
        <div className="panel">
          <Empty title="No project yet">
            {title} are learnt for each project. Run <code>tenure import</code> to learn from your history, or{" "}
            <code>tenure install</code> and then start an agent.
          </Empty>
        </div>
      )}
    </>
  )
}
