export * as Projects from "./projects"
import { Period } from "../period"
import { Queries } from "./queries"

/** Every project with spend, facts or a live session, dearest first. Nothing until that is known. */
export function useAll(): string[] | undefined {
  const spend = Queries.useReport({ ...Period.scope({ period: "all" }), by: "project" }).data
  const taught = Queries.useAnswer(["projects with facts"], async (client, call) =>
    (await client.fact.list({ all: true }, call)).map(({ project }) => project),
  ).data
  const live = Queries.useStatus().data?.live.map(({ project }) => project) ?? []
  return spend && taught && [...new Set([...spend.rows.map(({ key }) => key), ...taught, ...live])]
}
