import { ActionIcon, Group, useComputedColorScheme, useMantineColorScheme } from "@mantine/core"
import { ExitIcon, MoonIcon, SunIcon } from "@radix-ui/react-icons"
import type { ReactNode } from "react"
import { Format } from "../format"
import { Route } from "../route"
import { Access } from "../service/access"
import { Queries } from "../service/queries"
import { Tag } from "../ui/tag"

const VIEWS = [
  { view: undefined, label: "Overview" },
  { view: "sessions", label: "Sessions" },
  { view: "facts", label: "Facts" },
  { view: "tools", label: "Tools" },
]

interface ActionProps {
  readonly label: string
  readonly onClick: () => void
  readonly children: ReactNode
}

const Action = ({ label, ...rest }: ActionProps): ReactNode => (
  <ActionIcon variant="subtle" color="gray" size="lg" aria-label={label} title={label} {...rest} />
)

export function Header({ route }: { readonly route: Route.Info }): ReactNode {
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true })
  const other = useComputedColorScheme() === "dark" ? "light" : "dark"
  const live = Queries.useStatus().data?.live_count ?? 0
  const { project, period } = route
  return (
    <header className="top">
      <div className="column">
        <span className="brand">Tenure</span>
        <nav aria-label="Views">
          {VIEWS.map(({ view, label }) => (
            <a
              key={label}
              href={Route.href({ view, project, period })}
              aria-current={view === route.view ? "page" : undefined}
            >
              {label}
              {view === "sessions" && live > 0 && <Tag tone="good">{Format.count(live)} live</Tag>}
            </a>
          ))}
        </nav>
        <Group gap={4} ml="auto">
          <Action label={`Use the ${other} theme`} onClick={() => setColorScheme(other)}>
            {other === "dark" ? <MoonIcon /> : <SunIcon />}
          </Action>
          <Action label="Sign out" onClick={() => Access.signOut()}>
            <ExitIcon />
          </Action>
        </Group>
      </div>
    </header>
  )
}
