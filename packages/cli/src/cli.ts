import { runMain } from "@effect/platform-bun/BunRuntime"
import { layer } from "@effect/platform-bun/BunServices"
import { Version } from "@tenure/client/link/version"
import { Console, Effect, Logger } from "effect"
import { CliConfig, Command, GlobalFlag } from "effect/cli"
import { commands } from "./commands"
import { Text } from "./text"

const tenure = Command.make("tenure").pipe(
  Command.withDescription("Makes coding agents cost less without getting in their way."),
  Command.withSubcommands(commands),
)

const fail = (message: string): Effect.Effect<void> =>
  Effect.sync(() => {
    process.stderr.write(`tenure: ${Text.inertLines(message)}\n`)
    process.exitCode = 1
  })

export function run(args: readonly string[]): void {
  // With --json, standard output holds the one value or nothing, so the help after a usage error goes beside the error.
  const usage = args.includes("--json") ? { ...console, log: console.error } : console
  Command.runWith(tenure, { version: Version.current })(args).pipe(
    Effect.catchTag("Cli.Failure", ({ message }) => fail(message)),
    // Left to the runtime, a fault of Tenure's own would be logged to standard output.
    Effect.catchDefect((defect) => fail(defect instanceof Error ? (defect.stack ?? defect.message) : String(defect))),
    Effect.provideService(Logger.LogToStderr, true),
    Effect.provideService(Console.Console, usage),
    Effect.provide([
      layer,
      CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] }),
    ]),
    runMain,
  )
}
