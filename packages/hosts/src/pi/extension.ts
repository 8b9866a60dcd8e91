import { Environment } from "@tenure/client/link/environment"
import type { Launch } from "@tenure/client/link/launch"
import { Safety } from "@tenure/client/link/safety"
import { Scrub } from "@tenure/rules/scrub"
import type { Loose } from "../loose"
import type { PiApi } from "./api"
import { PiPaths } from "./paths"
import { PiSession } from "./session"

/** `install` writes this at the top of the bundle. */
declare const TENURE_TARGET: Launch.Target

/** Pi also loads its extensions for commands that open no session, so nothing starts before one does. */
export default function tenure(pi: PiApi.Interface): void {
  if (Environment.isDisabled(process.env)) return
  const { safely, log } = Safety.create(TENURE_TARGET.home, PiPaths.NAME, Scrub.text)
  let session: PiSession.Handlers | undefined
  pi.on(
    "session_start",
    safely((_, context) => void (session ??= PiSession.open(TENURE_TARGET, pi, context, log))),
  )
  for (const name of PiSession.EVENTS) {
    const handle = (event: Loose.Fields, context: PiApi.Context): unknown => {
      const handler = session?.[name]
      if (name === "session_shutdown") session = undefined
      return handler?.(event, context)
    }
    pi.on(name, safely(handle))
  }
}
