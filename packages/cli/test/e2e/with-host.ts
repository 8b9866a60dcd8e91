import { ClaudeStage } from "@tenure/hosts/claude/stage"
import { CodexStage } from "@tenure/hosts/codex/stage"
import { CopilotStage } from "@tenure/hosts/copilot/stage"
import { GeminiStage } from "@tenure/hosts/gemini/stage"
import { PiStage } from "@tenure/hosts/pi/stage"
import type { Player } from "@tenure/hosts/rehearsal/player"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

const STAGES = { claude: ClaudeStage, codex: CodexStage, gemini: GeminiStage, copilot: CopilotStage, pi: PiStage }
export const FACT = "Deploy with the walrus script."
export const NUDGE = "[Tenure loop guard]"
export const STUCK = '{"stuck":true,"confidence":0.95}'
export const times = (text: string, part: string) => text.split(part).length - 1

type Create = (sandbox: Sandbox.Interface, modelUrl: string) => Promise<Player.Interface>

/** A world with a real host, and Tenure installed in it. */
export async function setUp(host: keyof typeof STAGES, stage: Create = STAGES[host].create) {
  const world = World.create()
  try {
    const player = await stage(world.sandbox, world.model.url)
    await world.sandbox.run(["git", "init", "--quiet"])
    await world.json("install", host)
    const sessions = async () => (await world.client()).session.list({})
    return {
      ...world,
      player,
      sessions,
      addFact: async () => (await world.client()).fact.add({ directory: world.sandbox.project, text: FACT }),
      calls: (...commands: string[]) =>
        world.model.script(...commands.map((text) => ({ calls: [player.shell(text)] }))),
      /** The newest session, once it is handed over. */
      closed: () =>
        Poll.until("a hand-over", async () =>
          (await sessions()).find(({ state }, at) => at === 0 && state === "handed_over"),
        ),
      /** Repeats one call until the agent is told to stop, slowly enough for a judge to answer. */
      loop(call: Player.Call) {
        const step: ScriptedModel.Step = async ({ raw }) => {
          if (raw.includes(NUDGE)) return { text: "stopped looping" }
          if (world.steps().length > 8) await Bun.sleep(500)
          return { calls: [call] }
        }
        world.model.script(...Array.from({ length: 120 }, () => step))
      },
    }
  } catch (error) {
    await world[Symbol.asyncDispose]()
    throw error
  }
}
