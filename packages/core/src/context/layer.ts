export * as ContextLayer from "./layer"
import { Layer } from "effect"
import { Cutter } from "./cutter"
import { Replacer } from "./replacer"
import { Accounts } from "./saving/accounts"
import { Settlement } from "./saving/settlement"
import { Tools } from "./tools/tools"

export const layer = Layer.mergeAll(Cutter.layer, Replacer.layer, Settlement.layer).pipe(
  Layer.provideMerge(Layer.mergeAll(Tools.layer, Accounts.layer)),
)
