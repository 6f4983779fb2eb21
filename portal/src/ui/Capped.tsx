import { Anchor, type MantineSpacing } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: { more: (count: number) => `${count.toLocaleString("en")} more` },
  zh: { more: (count) => `还有 ${count.toLocaleString("zh")} 项` },
});

interface CappedProps<Item> {
  items: Item[];
  /** How many are shown at first. */
  first: number;
  /** How many each click adds. */
  step?: number;
  /** The padding of the button, where the list reaches the edges of its panel. */
  p?: MantineSpacing;
  children: (shown: Item[]) => ReactNode;
}

/** The start of a list that came whole and may be long, with a button for more of it. */
export function Capped<Item>({ items, first, step = 100, p, children }: CappedProps<Item>): ReactNode {
  const m = useMessages(messages);
  const [count, setCount] = useState(first);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <Anchor component="button" type="button" size="xs" ta="start" p={p} onClick={() => setCount(count + step)}>
          {m.more(items.length - count)}
        </Anchor>
      )}
    </>
  );
}
