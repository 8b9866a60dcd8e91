export * as History from "./history"
import type { Tool } from "@tenure/schema/tool"

/** A tool's result in a request. */
export interface Slot {
  /** The model's answer that made the call, and the call. Some providers give every call the same ID. */
  readonly answer: string
  readonly call: string
  /** The index of the message that holds it. */
  readonly place: number
  readonly tool: string
  readonly input: () => unknown
  /** Nothing for a result that must stay as it is, such as an error or an image. */
  readonly text: () => string | undefined
  /** Lasts for this request only. */
  readonly show: (text: string) => void
}

/** A request that is about to be sent, as any host that can rewrite one shows it. */
export interface Info {
  /** Oldest first. */
  readonly slots: ReadonlyArray<Slot>
  readonly messages: number
  readonly isAnswer: (place: number) => boolean
  /** The length of a message without its tool results. */
  readonly charsOf: (place: number) => number
  /** The length of the system text and the tools' definitions. */
  readonly fixedChars: () => number
  /** The agent can call the recall tool. Nothing when the host did not say in time: then it is as it was. */
  readonly wayBack: boolean | undefined
  readonly offers: ReadonlyArray<Tool.Offer>
}

export function charsBetween(history: Info, from: number, until: number): number {
  let chars = 0
  for (let place = from; place < until; place++) chars += history.charsOf(place)
  return chars
}

/** For each message, and for the end, how many answers of the model come before it. */
export function steps(history: Info): number[] {
  const before = [0]
  for (let place = 0; place < history.messages; place++) before.push(before[place]! + Number(history.isAnswer(place)))
  return before
}
