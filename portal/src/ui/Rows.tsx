import { ActionIcon, Table, VisuallyHidden } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { Children, type ReactNode, useState } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: { details: "Details", detailsOf: (name: string) => `Details of ${name}` },
  zh: { details: "详情", detailsOf: (name) => `${name} 的详情` },
});

interface RowsProps {
  /** Each column's heading, and its width unless it shares what is left. */
  columns: [heading: string, width?: number | string][];
  /** Whether the rows are `OpeningRow`s. */
  opening?: boolean;
  children: ReactNode;
}

/** A table whose columns keep their widths whatever they hold. In a narrow window it scrolls sideways. */
export function Rows({ columns, opening, children }: RowsProps): ReactNode {
  const m = useMessages(messages);
  return (
    <Table.ScrollContainer minWidth={170 * columns.length} type="native">
      <Table layout="fixed">
        <Table.Thead>
          <Table.Tr>
            {opening && (
              <Table.Th w={38}>
                <VisuallyHidden>{m.details}</VisuallyHidden>
              </Table.Th>
            )}
            {columns.map(([heading, width]) => (
              <Table.Th key={heading} w={width}>
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody style={{ verticalAlign: "top" }}>{children}</Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

interface OpeningRowProps {
  /** What the row is about, for its button's label. */
  name: string;
  /** Mounted only while the row is open. */
  details: ReactNode;
  /** Holds until the reader opens or closes the row. */
  openByDefault?: boolean;
  /** Its cells. */
  children: ReactNode;
}

export function OpeningRow({ name, details, openByDefault = false, children }: OpeningRowProps): ReactNode {
  const m = useMessages(messages);
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? openByDefault;
  return (
    <>
      <Table.Tr style={open ? { borderBottom: 0 } : undefined}>
        <Table.Td pr={0}>
          <ActionIcon
            variant="subtle"
            color="gray"
            size="sm"
            display="flex"
            aria-label={m.detailsOf(name)}
            aria-expanded={open}
            onClick={() => choose(!open)}
          >
            {open ? <ChevronDown size={16} /> : <ChevronRight size={16} />}
          </ActionIcon>
        </Table.Td>
        {children}
      </Table.Tr>
      {open && (
        <Table.Tr>
          <Table.Td />
          <Table.Td colSpan={Children.count(children)} pt={0} pb="md">
            {details}
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
}
