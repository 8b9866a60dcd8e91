import { Skeleton } from "@mantine/core"
import { type ComponentType, type ReactNode, useState } from "react"
import type { Route } from "../route"
import { Projects } from "../service/projects"
import { Queries } from "../service/queries"
import { ProjectFilter } from "../shell/filters"
import { Empty } from "../ui/empty"
import { Heading } from "../ui/heading"

interface Props {
  readonly route: Route.Info
  readonly title: string
  readonly of: ComponentType<{ readonly project: string }>
}

/** A view of one project: the chosen one, else that of the latest session. */
export function ProjectView({ route, title, of: Body }: Props): ReactNode {
  const projects = Projects.useAll()
  const latest = Queries.useAnswer(["latest session"], (client, call) => client.session.list({ limit: 1 }, call)).data
  const first = latest && (latest[0]?.project ?? projects?.[0])
  // It stays put when another project's session starts.
  const [pinned, setPinned] = useState(first)
  if (!pinned && first) setPinned(first)
  const project = route.project ?? pinned
  const none = latest?.length === 0 && projects?.length === 0
  return (
    <>
      <Heading title={title} note="Changes apply from the next session on">
        {project && <ProjectFilter value={project} />}
      </Heading>
      {project && <Body key={project} project={project} />}
      {!project && !none && <Skeleton aria-busy height={240} radius="md" />}
      {!project && none && (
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
