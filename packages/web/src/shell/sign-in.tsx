import { Alert, Button, Center, Divider, Stack, Text, TextInput, Title } from "@mantine/core"
import { useDocumentTitle } from "@mantine/hooks"
import { useMutation } from "@tanstack/react-query"
import { type ReactNode, type SyntheticEvent, useState } from "react"
import { Access } from "../service/access"
import { Queries } from "../service/queries"

export function SignIn({ fault }: { readonly fault?: string }): ReactNode {
  useDocumentTitle("Sign in · Tenure")
  const [token, setToken] = useState("")
  const { mutate, error } = useMutation({ mutationFn: Access.signIn })
  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    mutate(token.trim())
  }
  return (
    <Center component="main" mih="90vh" p="md">
      <Stack className="panel" w={420} p="xl" pt="md">
        <span className="brand">Tenure</span>
        <Title order={1} fz={20} fw={650}>
          Sign in
        </Title>
        {fault && <Alert color="yellow">{fault}</Alert>}
        <Text size="sm">
          Run <code>tenure dashboard</code> in a terminal. It opens this page with a link that signs you in.
        </Text>
        <Divider label="or, on a team's service" />
        <form onSubmit={submit}>
          <TextInput
            type="password"
            label="Your token"
            autoComplete="off"
            value={token}
            onChange={({ target }) => setToken(target.value)}
            error={error && Queries.explain(error)}
            errorProps={{ role: "alert" }}
          />
          <Button type="submit" fullWidth mt="sm">
            Sign in
          </Button>
        </form>
      </Stack>
    </Center>
  )
}
