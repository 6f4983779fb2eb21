import { Badge, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { MaskingColumnFragment, MaskingMaskFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { Rows } from "@/ui/Rows";

import { describe, wording } from "./wording";

const messages = defineMessages({
  en: { column: "Column", labels: "Labels", why: "Why", none: "No column is masked." },
  zh: { column: "字段", labels: "分类", why: "原因", none: "没有需要脱敏的字段。" },
});

export function MaskBadge({ mask }: { mask: MaskingMaskFragment }): ReactNode {
  return (
    <Badge color={mask.method === "CLEAR" ? "orange" : "gray"} tt="none">
      {describe(mask, useMessages(wording))}
    </Badge>
  );
}

/** Whether there is anything to say of a column. */
export const isSensitive = (column: MaskingColumnFragment): boolean => column.reason !== "NOT_SENSITIVE";

/** What is done to each sensitive column, and why. */
export function Columns({ columns }: { columns: MaskingColumnFragment[] }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const sensitive = columns.filter(isSensitive);
  if (sensitive.length === 0)
    return (
      <Text c="dimmed" px="md" pb="md">
        {m.none}
      </Text>
    );
  return (
    <Capped items={sensitive} first={50} p="md">
      {(shown) => (
        <Rows columns={[[m.column, "22%"], [m.labels, "20%"], [w.mask, "20%"], [m.why]]}>
          {shown.map(({ name, classifications, mask, reason }) => (
            <Table.Tr key={name}>
              <Table.Td>{name}</Table.Td>
              <Table.Td>{classifications.join(", ")}</Table.Td>
              <Table.Td>
                <MaskBadge mask={mask} />
              </Table.Td>
              <Table.Td>{w.reasons[reason]}</Table.Td>
            </Table.Tr>
          ))}
        </Rows>
      )}
    </Capped>
  );
}
