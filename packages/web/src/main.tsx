import { createTheme, MantineProvider } from "@mantine/core"
import { QueryClientProvider } from "@tanstack/react-query"
import { createRoot } from "react-dom/client"
import { Access } from "./service/access"
import { Queries } from "./service/queries"
import { App } from "./shell/app"

const theme = createTheme({ primaryColor: "indigo", defaultRadius: "md", respectReducedMotion: true })

await Access.begin()

// The Content-Security-Policy forbids the style elements that Mantine would add, so style.css sets its variables.
createRoot(document.getElementById("root")!).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={Queries.cache}>
      <App />
    </QueryClientProvider>
  </MantineProvider>,
)
