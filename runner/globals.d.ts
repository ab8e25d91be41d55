interface MapConstructor {
  /** A group is never empty, which TypeScript's own declaration does not say. */
  groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key): Map<Key, [Item, ...Item[]]>;
}
