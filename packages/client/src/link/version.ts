export * as Version from "./version"
import { version } from "../../../../package.json"

export const current: string = version

export function isOlder(candidate: string, than: string = current): boolean {
  const [left, right] = [candidate, than].map((text) => text.split(".").map((part) => Number.parseInt(part) || 0))
  const differences = [0, 1, 2].map((place) => (left![place] ?? 0) - (right![place] ?? 0))
  return (differences.find((difference) => difference !== 0) ?? 0) < 0
}
