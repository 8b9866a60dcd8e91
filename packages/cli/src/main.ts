const { run } = await import("./cli")
run(process.argv.slice(2))

export {}
