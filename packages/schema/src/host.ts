export * as Host from "./host"

/** All that core knows of a host. */
export interface Profile {
  readonly name: string
  /** Side calls go to the session's latest model, unless a setting names another. */
  readonly followsSessionModel: boolean
  /** The side-call model when nothing else names one. Absent lets the host choose. */
  readonly defaultSideModel?: string
  /** A side call can run with no tools. Where it cannot, side calls are off until the user turns them on. */
  readonly toollessSideCalls: boolean
}
