import { NoticeChannel } from "./delivery/notice-channel"

/** The part of opencode 2.x's terminal API that is used here. */
interface Context {
  readonly client: {
    readonly rpc: (definition: typeof NoticeChannel.definition) => {
      readonly events: {
        readonly on: (name: "notice", handle: (event: { readonly data: NoticeChannel.Notice }) => void) => () => void
      }
    }
  }
  readonly ui: { readonly toast: { readonly show: (toast: NoticeChannel.Notice & typeof NoticeChannel.TOAST) => void } }
}

export default {
  id: "tenure",
  setup: ({ client, ui }: Context): (() => void) =>
    client
      .rpc(NoticeChannel.definition)
      .events.on("notice", ({ data }) => ui.toast.show({ ...NoticeChannel.TOAST, ...data })),
}
