export * as Wire from "./wire"

/** As Tenure counts them: `input` is uncached. */
export interface Usage {
  readonly input: number
  readonly cache_read: number
  readonly cache_write: number
  readonly output: number
}

/** What every format's request comes down to. */
export interface Asked {
  readonly model: string
  /** The names of the tools on offer. */
  readonly tools: readonly string[]
  /** The text of each system message. */
  readonly system: readonly string[]
  readonly stream: boolean
}

export interface Answer {
  /** Unique to this answer. */
  readonly id: string
  readonly text?: string
  readonly calls: readonly { readonly id: string; readonly name: string; readonly args: unknown }[]
  readonly usage: Usage
}

/** One provider's HTTP format. */
export interface Interface {
  readonly name: string
  readonly matches: (url: URL) => boolean
  readonly read: (body: unknown, url: URL) => Asked
  readonly answer: (answer: Answer, asked: Asked) => Response
  readonly refuse: (status: number, message: string) => Response
}

export function sse(frames: readonly { readonly event?: string; readonly data: unknown }[]): Response {
  const lines = frames.map(({ event, data }) => {
    return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`
  })
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } })
}
