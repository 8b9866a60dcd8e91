import type { Launch } from "@tenure/client/link/launch"
import { Entry } from "./entry"

/** `install` writes this at the top of the bundle. */
declare const TENURE_TARGET: Launch.Target

// opencode 1.x calls every export of a plugin, so there is only this one.
export default Entry.create(TENURE_TARGET)
