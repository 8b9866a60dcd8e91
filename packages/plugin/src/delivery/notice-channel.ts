export * as NoticeChannel from "./notice-channel"

export interface Notice {
  readonly message: string
  readonly sessionID: string
}

/** On 2.x only the terminal's own process can show a toast, so the shim sends it this event. */
export const definition = {
  id: "tenure",
  methods: {},
  events: {
    notice: {
      schema: {
        type: "object",
        properties: { message: { type: "string" }, sessionID: { type: "string" } },
        required: ["message", "sessionID"],
      },
    },
  },
} as const

export const TOAST = { title: "Tenure", variant: "warning", duration: 15_000 } as const
