const args = Bun.argv.slice(2)

// The agent waits for every hook, so one loads neither Effect nor the CLI, and finds its target only when it needs it.
if (args[0] === "hook") {
  const { run } = await import("@tenure/hosts/hook/entry")
  await run(args.slice(1), async () => (await import("./self")).target())
} else {
  const { run } = await import("./cli")
  run(args)
}

export {}
