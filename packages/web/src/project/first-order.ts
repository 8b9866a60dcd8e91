import { useState } from "react"

/** Sorts by rank once, so that a row stays under the pointer when it is changed. Later arrivals go on top. */
export function useFirstOrder<Item>(
  items: readonly Item[] | undefined,
  keyOf: (item: Item) => string,
  rank: (item: Item) => number,
): Item[] {
  const [places, setPlaces] = useState<ReadonlyMap<string, number>>()
  if (!items) return []
  if (!places) {
    const ranked = items.toSorted((left, right) => rank(left) - rank(right))
    setPlaces(new Map(ranked.map((item, place) => [keyOf(item), place])))
    return ranked
  }
  const placeOf = (item: Item): number => places.get(keyOf(item)) ?? -1
  return items.toSorted((left, right) => placeOf(left) - placeOf(right))
}
