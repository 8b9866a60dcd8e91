export * as Cuts from "./cuts"
import { NoteFile } from "@tenure/client/link/note-file"
import type { Keeper } from "@tenure/rules/context/keeper"
import { Keepers } from "@tenure/rules/context/keepers"
import type { Memory } from "@tenure/rules/context/memory"
import { Marker } from "@tenure/rules/marker"
import type { Api } from "../current/api"
import type { Feature } from "../feature"
import { Reporter } from "../reporter"
import type { Shim } from "../shim"
import type { ApiV1 } from "../v1/api"
import { Current } from "./current"
import { V1 } from "./v1"

type KeeperOf = (session: string) => Keeper.Interface

function onCurrent(context: Api.Context, keeperOf: KeeperOf): Feature.Info {
  const recall: Api.Tool = {
    name: Marker.RECALL_TOOL,
    description: Marker.RECALL_DESCRIPTION,
    input: { type: "object", properties: { id: Marker.RECALL_ARGUMENT }, required: ["id"] },
    options: { codemode: false },
    execute: async (input, { sessionID }) => ({
      content: keeperOf(sessionID).recall(input),
      // Keeps opencode from cutting the original a second time.
      metadata: { truncated: false },
    }),
  }
  return {
    setup: () => context.tool.transform((tools) => tools.add(recall)),
    async shape(view) {
      if (view.native.line === "2.x")
        await keeperOf(view.session.id).prepare(Current.history(view, view.native.request))
    },
    reshape(view) {
      if (view.native.line === "2.x") keeperOf(view.session.id).repeat(Current.history(view, view.native.request))
    },
    edit({ session, native }) {
      if (native.line === "2.x") Current.hide(native.request, keeperOf(session.id))
    },
  }
}

function onV1(client: ApiV1.Client, { find, log }: Shim.Parts, keeperOf: KeeperOf): Feature.Info {
  const host = V1.create(client, log)
  return {
    async shape(view) {
      if (view.native.line === "1.x")
        await keeperOf(view.session.id).prepare(await host.history(view, view.native.messages))
    },
    hooksV1: {
      ...host.hooks((id) => (id !== undefined && find(id) ? keeperOf(id) : undefined)),
      "tool.execute.after"({ sessionID, tool, args }, result) {
        // opencode has cut a long original a second time.
        if (tool === Marker.RECALL_TOOL && result?.metadata?.truncated) result.output = keeperOf(sessionID).recall(args)
      },
    },
    toolsV1: {
      [Marker.RECALL_TOOL]: {
        description: Marker.RECALL_DESCRIPTION,
        args: { id: Marker.RECALL_ARGUMENT },
        execute: async (input: unknown, { sessionID }: { readonly sessionID: string }) =>
          keeperOf(sessionID).recall(input),
      },
    },
  }
}

/** Hides unused tools, cuts tool outputs, and gives the agent the way back to both. */
export const feature: Feature.Create = (shim) => {
  const { host, target, plans, log } = shim
  const keeperOf = Keepers.create((session) => ({
    ...NoteFile.open<Memory.Note>(target.home, { host: Reporter.HOST, session }, log),
    async ask(question) {
      const found = shim.find(session)
      return found && plans.cuts(shim.origin(found), question)
    },
  }))
  return host.line === "2.x" ? onCurrent(host.context, keeperOf) : onV1(host.client, shim, keeperOf)
}
