import { describe, expect, test } from "bun:test"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

type Scene = Awaited<ReturnType<typeof World.withOpencode>>

/** `opencode run` refuses every permission at once, so these prompt over opencode's API. Each returns the user's yes. */
const prompts = {
  async "2.x"({ opencode }: Scene, session: string) {
    const api = async (method: string, path: string, body?: object) => {
      const data = body ? ["-d", JSON.stringify(body)] : []
      return (await opencode.command("api", method, `/api/session/${session}${path}`, ...data)).stdout
    }
    await api("post", "/prompt", { text: "Go on" })
    return async () => {
      const [{ id }] = JSON.parse(await api("get", "/permission")).data
      await api("post", `/permission/${id}/reply`, { decision: "once" })
    }
  },
  async "1.x"({ opencode, sandbox }: Scene, session: string) {
    const port = Sandbox.freePort()
    const server = Bun.spawn([opencode.program, "serve", "--port", String(port)], {
      cwd: sandbox.project,
      env: sandbox.env,
      stdio: ["ignore", "ignore", "ignore"],
    })
    sandbox.defer(() => (server.kill("SIGKILL"), server.exited))
    const api = (path: string, body?: object, limitMs = 60_000) =>
      fetch(`http://127.0.0.1:${port}${path}`, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json" },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(limitMs),
      })
    // A request that comes while it starts may never be answered.
    await Poll.until("opencode's server", () => api("/global/health", undefined, 2000).catch(() => undefined))
    await api(`/session/${session}/prompt_async`, { parts: [{ type: "text", text: "Go on" }] })
    return async () => {
      const [{ id }] = (await (await api("/permission")).json()) as [{ id: string }]
      await api(`/permission/${id}/reply`, { reply: "once" })
    }
  },
}

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test.concurrent("waiting for permission is silence, and the turn is counted on after the answer", async () => {
    await using world = await World.withOpencode(line, {
      config: { permission: { bash: "ask" } },
      env: { TE_OPENCODE_QUIET_MS: "10000" },
    })
    world.model.script({ text: "Ready" }, { calls: [world.opencode.shell("node --version")] }, { text: "Done" })
    const { session } = await world.finish("Begin")

    const allow = await prompts[line](world, session)

    expect((await world.handedOver(session, 2)).end_reason).toBe("idle")
    expect(world.steps()).toHaveLength(2)

    await allow()

    await Poll.until("the last step's usage", async () => {
      const { tokens } = (await world.session(session))!
      return world.steps().length === 3 && Bun.deepEquals(tokens, ScriptedModel.total(world.steps()))
    })
    expect(await world.session(session)).toMatchObject({ state: "live", turns: 2, calls: 1 })
    expect(world.faults()).toBe("")
  })
})
