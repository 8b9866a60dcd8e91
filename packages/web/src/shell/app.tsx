import { Anchor, Stack } from "@mantine/core"
import { useDidUpdate } from "@mantine/hooks"
import { type ReactNode, useRef } from "react"
import { Overview } from "../overview/overview"
import { Facts } from "../project/facts"
import { ProjectView } from "../project/project-view"
import { Tools } from "../project/tools"
import { Route } from "../route"
import { Access } from "../service/access"
import { SessionView } from "../session/session-view"
import { Sessions } from "../session/sessions"
import { Header } from "./header"
import { Notices } from "./notices"
import { SignIn } from "./sign-in"

function View({ route }: { readonly route: Route.Info }): ReactNode {
  const { view, host, session } = route
  if (view === "sessions" && host && session) return <SessionView key={`${host}:${session}`} of={{ host, session }} />
  if (view === "sessions") return <Sessions route={route} />
  if (view === "facts") return <ProjectView route={route} title="Facts" of={Facts} />
  if (view === "tools") return <ProjectView route={route} title="Tools" of={Tools} />
  return <Overview route={route} />
}

function Dashboard(): ReactNode {
  const route = Route.useCurrent()
  const main = useRef<HTMLDivElement>(null)
  // As after a page load, the next Tab goes on from the top of the new view.
  useDidUpdate(() => {
    main.current?.focus({ preventScroll: true })
    scrollTo(0, 0)
  }, [route.view, route.session])
  return (
    <>
      <Anchor component="button" className="skip" p="xs" onClick={() => main.current?.focus()}>
        Skip to content
      </Anchor>
      <Header route={route} />
      <Stack component="main" ref={main} tabIndex={-1} className="column" py="lg">
        <Notices />
        <View route={route} />
      </Stack>
    </>
  )
}

export function App(): ReactNode {
  const { token, fault } = Access.useCurrent()
  return token === undefined ? <SignIn fault={fault} /> : <Dashboard key={token} />
}
