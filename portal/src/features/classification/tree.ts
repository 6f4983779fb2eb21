interface Branch {
  id: string;
  parent: { id: string } | null;
}

/** The items below one, or all of them, each before its children. Siblings keep their order. */
export function inTreeOrder<Item extends Branch>(items: Item[], below?: string): { item: Item; depth: number }[] {
  const children = Map.groupBy(items, (item) => item.parent?.id);
  const walk = (id: string | undefined, depth: number): { item: Item; depth: number }[] =>
    (children.get(id) ?? []).flatMap((item) => [{ item, depth }, ...walk(item.id, depth + 1)]);
  return walk(below, 0);
}
