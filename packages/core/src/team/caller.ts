export * as Caller from "./caller"
import type { Team } from "@tenure/schema/team"
import { Context } from "effect"
import type { Member } from "../session/member"

/** Who a request is from. */
export interface Info {
  /** The name of its token; null for the service's own. */
  readonly owner: string | null
  readonly admin: boolean
  /** Present when it forwards a machine's journal. The places go by session key; `lagMs` is how slow its clock is. */
  readonly from?: { readonly machine: string; readonly lagMs: number; readonly places: ReadonlyMap<string, Team.Place> }
}

export const Current = Context.Reference<Info>("@tenure/Caller", { defaultValue: () => ({ owner: null, admin: true }) })

/** The service's own token may be used from another machine too, under a name that no other token can have. */
export const nameOf = ({ owner }: { readonly owner?: string | null }): string => owner ?? "(service)"

/** Not even an admin's machine takes a session from its owner, whose model account its side calls use. */
export const mayChange = (caller: Info, { owner }: Pick<Member.Info, "owner">): boolean =>
  caller.owner === owner || (caller.admin && (owner === null || caller.from === undefined))

/** Marks a session that the caller has just reported on with whose it is, and where it runs. */
export function stamp(caller: Info, thisMachine: string | undefined, member: Member.Info, isNew: boolean): Member.Info {
  const { owner, from } = caller
  if (!from) return isNew ? { ...member, owner, machine: owner === null ? (thisMachine ?? null) : null } : member
  const place = from.places.get(member.key)
  return {
    ...member,
    owner,
    machine: from.machine,
    ...(place && { checkout: place.checkout, settings: place.settings }),
    // One batch may hold sessions of two repositories that stood in the same directory.
    ...(place && isNew && { project: place.project }),
  }
}
