export * as Recent from "./recent"

/** Puts a value last in a map that is in order of use, and lets the least recent go past `limit`. */
export function keep<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): Value {
  map.delete(key)
  map.set(key, value)
  if (map.size > limit) map.delete(map.keys().next().value!)
  return value
}
