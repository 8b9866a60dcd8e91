import { describe, expect, test } from "bun:test"
import { existsSync, linkSync, lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Claude } from "../src/claude/claude"
import { Codex } from "../src/codex/codex"
import { Copilot } from "../src/copilot/copilot"
import { Gemini } from "../src/gemini/gemini"
import { Pi } from "../src/pi/pi"
import { Sandbox } from "../src/rehearsal/sandbox"

describe.each([
  { adapter: Claude.adapter, config: ".claude/settings.json" },
  { adapter: Codex.adapter, config: ".codex/hooks.json" },
  { adapter: Gemini.adapter, config: ".gemini/settings.json" },
])("$adapter.name, whose config Tenure edits", ({ adapter, config }) => {
  const userHook = '{ "hooks": [{ "type": "command", "command": "say done" }] }'
  test.each([
    ["plain", `{\n  "hooks": {\n    "SessionStart": [${userHook}]\n  }\n}\n`],
    [
      "BOM, CRLF, a comment and a trailing comma",
      `\uFEFF{\r\n\t// note\r\n\t"hooks": { "Stop": [${userHook},], },\r\n}`,
    ],
    ["empty", ""],
  ])("install twice and uninstall restore a config: %s", async (_, text) => {
    await using user = Sandbox.create()
    const target = { home: user.tenureHome, command: ["/opt/it's here/tenure"] }
    const path = user.write(join(user.home, config), text)
    const { steps } = await adapter.install(target, user.env)
    expect(steps.join().includes("trailing comma")).toBe(text.includes("// note"))
    const installed = readFileSync(path, "utf8")
    expect((await adapter.install(target, user.env)).changed).toEqual([])
    for (const kept of text.match(/\/\/ note|say done/g) ?? []) expect(installed).toContain(kept)
    expect((await adapter.doctor({ ...target, command: ["/moved"] }, user.env)).problems.join()).toContain(
      "tenure install",
    )
    await adapter.uninstall(target, user.env)
    expect(readFileSync(path)).toEqual(Buffer.from(text))
    expect(await adapter.doctor(target, user.env)).toEqual({ installed: false, problems: [] })
  })

  test("what the user adds after the install survives the uninstall", async () => {
    await using user = Sandbox.create()
    const target = { home: user.tenureHome, command: ["tenure"] }
    await adapter.install(target, user.env)
    const path = join(user.home, config)
    const [given, mine] = [JSON.parse(readFileSync(path, "utf8")), { type: "command", command: "say hello" }]
    given.hooks.SessionStart[0].hooks.push(mine)
    writeFileSync(path, JSON.stringify({ ...given, description: "mine" }, null, 2))
    await adapter.uninstall(target, user.env)
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({
      hooks: { SessionStart: [{ hooks: [mine] }] },
      description: "mine",
    })
  })

  test.each([
    ["symbolic", symlinkSync],
    ["hard", linkSync],
  ])("a config that is a %s link stays one", async (_, link) => {
    await using user = Sandbox.create()
    const target = { home: user.tenureHome, command: ["tenure"] }
    const [path, kept] = [user.write(join(user.home, config), ""), user.write("dotfiles/config.json", "{}")]
    rmSync(path)
    link(kept, path)
    await adapter.install(target, user.env)
    expect(readFileSync(kept, "utf8")).toContain("SessionStart")
    await adapter.uninstall(target, user.env)
    expect(readFileSync(kept, "utf8")).toBe("{}")
  })

  test("a link to a missing file is left, with an error", async () => {
    await using user = Sandbox.create()
    const path = user.write(join(user.home, config), "")
    rmSync(path)
    symlinkSync(join(user.root, "unmounted", "config.json"), path)
    const outcome = await adapter.install({ home: user.tenureHome, command: ["tenure"] }, user.env).catch(String)
    expect(outcome).toContain("a link to a file that is not there")
    expect(lstatSync(path).isSymbolicLink()).toBe(true)
  })

  test("a config that cannot be parsed is left untouched, with an error", async () => {
    await using user = Sandbox.create()
    const path = user.write(join(user.home, config), '{ "hooks": [')
    const outcome = await adapter.install({ home: user.tenureHome, command: ["tenure"] }, user.env).catch(String)
    expect(outcome).toContain(`${path} was left as it is`)
    expect(readFileSync(path, "utf8")).toBe('{ "hooks": [')
    expect(existsSync(join(user.home, ".claude", "skills"))).toBe(false)
  })
})

test.each([
  { adapter: Copilot.adapter, variable: "COPILOT_HOME", own: "hooks/tenure.json", theirs: "hooks/mine.json" },
  { adapter: Pi.adapter, variable: "PI_CODING_AGENT_DIR", own: "extensions/tenure.js", theirs: "extensions/mine.js" },
])(
  "$adapter.name gets one file of Tenure's own, and the user's files stay as they are",
  async ({ adapter, variable, own, theirs }) => {
    await using user = Sandbox.create()
    const [folder, target] = [join(user.root, "moved"), { home: user.tenureHome, command: ["/opt/it's here/tenure"] }]
    const env = { ...user.env, [variable]: folder }
    const text = "\uFEFF// note\r\n{}"
    const kept = [theirs, "settings.json"].map((name) => user.write(join(folder, name), text))

    expect((await adapter.install(target, env)).changed).toEqual([join(folder, own)])
    expect((await adapter.install(target, env)).changed).toEqual([])
    expect(await adapter.doctor(target, env)).toEqual({ installed: true, problems: [] })
    expect((await adapter.doctor({ ...target, command: ["/moved"] }, env)).problems.join()).toContain("tenure install")
    await adapter.uninstall(target, env)

    expect(await adapter.doctor(target, env)).toEqual({ installed: false, problems: [] })
    expect(new Set(new Bun.Glob("**").scanSync({ cwd: folder, absolute: true }))).toEqual(new Set(kept))
    for (const path of kept) expect(readFileSync(path)).toEqual(Buffer.from(text))
  },
)

test.each([
  [Gemini.adapter, ".gemini/settings.json", '{ "hooksConfig": { "enabled": false } }', "hooksConfig.enabled"],
  [Gemini.adapter, ".gemini/settings.json", '{ "hooksConfig": { "disabled": ["tenure"] } }', "/hooks enable tenure"],
  [Copilot.adapter, ".copilot/settings.json", '{ "disableAllHooks": true }', "disableAllHooks"],
])("install and doctor name a setting that turns the hooks off (%#)", async (adapter, config, text, remedy) => {
  await using user = Sandbox.create()
  const target = { home: user.tenureHome, command: ["tenure"] }
  user.write(join(user.home, config), text)
  expect((await adapter.install(target, user.env)).steps.join()).toContain(remedy)
  expect((await adapter.doctor(target, user.env)).problems.join()).toContain(remedy)
})

test.each(["hooks/tenure.js", "hooks/hooks.json", ".claude-plugin/plugin.json"])(
  "a mod without %s is mended by install, and removed by uninstall",
  async (file) => {
    await using user = Sandbox.create()
    const [target, folder] = [{ home: user.tenureHome, command: ["tenure"] }, join(user.home, ".claude/skills/tenure")]
    const problems = async () => (await Claude.adapter.doctor(target, user.env)).problems
    await Claude.adapter.install(target, user.env)
    rmSync(join(folder, file))
    expect((await problems()).join()).toContain("tenure install claude")
    await Claude.adapter.install(target, user.env)
    expect(await problems()).toEqual([])
    rmSync(join(folder, file))
    await Claude.adapter.uninstall(target, user.env)
    expect(existsSync(folder)).toBe(false)
  },
)
