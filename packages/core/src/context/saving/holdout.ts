export * as Holdout from "./holdout"
import type { Saving } from "@tenure/schema/saving"
import { createHash } from "node:crypto"

const Z_95 = 1.96

export type Arm = "cut" | "untouched"

export interface Sample {
  readonly arm: Arm
  readonly cost: number
  readonly calls: number
}

/** Drawn from the root session's key, so that every node and every child session agrees. */
export function armOf(root: string, share: number): Arm | undefined {
  if (share === 0) return undefined
  return createHash("sha256").update(root).digest().readUInt32BE() / 2 ** 32 < share ? "untouched" : "cut"
}

export function compare(samples: ReadonlyArray<Sample>): Saving.Holdout | undefined {
  if (samples.length === 0) return undefined
  const [cut, untouched] = [summary(samples, "cut"), summary(samples, "untouched")]
  const groups = { cut: cut.group, untouched: untouched.group }
  const base = untouched.group.mean_cost
  if (cut.group.sessions < 2 || untouched.group.sessions < 2 || base === 0) return groups
  const ratio = cut.group.mean_cost / base
  // The delta method's error for a ratio of two independent means.
  const margin = (Z_95 * Math.sqrt(cut.varianceOfMean + ratio ** 2 * untouched.varianceOfMean)) / base
  return { ...groups, saved: 1 - ratio, margin }
}

function summary(samples: ReadonlyArray<Sample>, arm: Arm): { group: Saving.Group; varianceOfMean: number } {
  const own = samples.filter((sample) => sample.arm === arm)
  const mean = (value: (sample: Sample) => number): number =>
    own.reduce((total, sample) => total + value(sample) / own.length, 0)
  const mean_cost = mean(({ cost }) => cost)
  return {
    group: { sessions: own.length, mean_cost, mean_calls: mean(({ calls }) => calls) },
    varianceOfMean: mean(({ cost }) => (cost - mean_cost) ** 2) / (own.length - 1),
  }
}
