import { Anchor, Checkbox, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";

import type { SearchCountsQuery } from "@/api/generated";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { useTerms } from "@/ui/useTerms";

import { chosenValues, fieldNames, fields, type FilterField, toggled, valueName } from "./filter";

const messages = defineMessages({
  en: {
    more: (count: number) => `${count} more`,
    fewer: "Fewer",
    cut: "Only the most frequent are listed. Narrow the search to see others.",
  },
  zh: { more: (count) => `还有 ${count} 项`, fewer: "收起", cut: "仅列出最常见的值。缩小搜索范围可查看其他值。" },
});

const shownAtFirst = 5;
/** The API counts no more values than this. */
const mostCounted = 100;

type Facet = SearchCountsQuery["search"]["facets"][number];

export function Facets({ facets }: { facets: Facet[] }): ReactNode {
  return fieldNames.map((field) => (
    <FacetChoices key={field} field={field} counts={facets.find((facet) => facet.field === field)?.values ?? []} />
  ));
}

function FacetChoices({ field, counts }: { field: FilterField; counts: Facet["values"] }): ReactNode {
  const m = useMessages(messages);
  const t = useTerms();
  const title = useMessages(fields[field].title);
  const format = useFormat();
  const [params, setParams] = useSearchParams();
  const [unfolded, setUnfolded] = useState(false);

  // A chosen value always shows, or it could not be taken back.
  const chosen = chosenValues(params, field);
  const uncounted = chosen.filter((value) => !counts.some((counted) => counted.value === value));
  const all: { value: string; count?: number }[] = [...counts, ...uncounted.map((value) => ({ value }))];
  const few = all.filter(({ value }, index) => index < shownAtFirst || chosen.includes(value));
  if (all.length === 0) return null;

  return (
    <Stack role="group" aria-label={title} gap={6}>
      <Text size="xs" fw={600} c="dimmed">
        {title}
      </Text>
      {(unfolded ? all : few).map(({ value, count }) => (
        <Group key={value} justify="space-between" wrap="nowrap" gap="xs" align="flex-start">
          <Checkbox
            size="xs"
            radius="sm"
            checked={chosen.includes(value)}
            onChange={() => setParams(toggled(params, field, value), { preventScrollReset: true, flushSync: true })}
            label={
              <Text span lineClamp={2} lh="16px" title={value}>
                {valueName(t, field, value)}
              </Text>
            }
          />
          <Text size="xs" c="dimmed" flex="none">
            {count !== undefined && format.number(count)}
          </Text>
        </Group>
      ))}
      {unfolded && counts.length >= mostCounted && (
        <Text size="xs" c="dimmed">
          {m.cut}
        </Text>
      )}
      {all.length > few.length && (
        <Anchor component="button" size="xs" ta="left" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? m.fewer : m.more(all.length - few.length)}
        </Anchor>
      )}
    </Stack>
  );
}
