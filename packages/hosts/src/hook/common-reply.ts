export * as CommonReply from "./common-reply"
import type { Hook } from "./hook"

/** The reply that several hosts read alike. It has no field that could grant or refuse a permission. */
export interface Info {
  readonly systemMessage?: string
  readonly hookSpecificOutput?: { readonly hookEventName: unknown; readonly additionalContext: string }
  readonly continue?: false
  readonly stopReason?: string
}

export const of = ({ payload }: Hook.Call, { context, notice, stop }: Hook.Say): Info => ({
  ...(notice && { systemMessage: notice }),
  ...(context && { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: context } }),
  ...(stop && { continue: false, stopReason: stop }),
})

/** For a host whose hooks cannot end a turn. */
export const askingToStop = ({ context, notice, stop }: Hook.Say): Hook.Say => ({
  notice,
  context: stop ? `${stop} End your turn now, and tell the user why.` : context,
})
