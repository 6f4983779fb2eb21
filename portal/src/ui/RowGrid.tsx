import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { errorCode } from "@/api/client";

/** More would stall the page. */
export const shownColumns = 100;

/** Each reading of rows is audited, and none is kept: so it happens only when asked for, or when something is changed. */
export const onlyWhenAsked = { gcTime: 0, staleTime: Infinity, retry: false, refetchInterval: false } as const;

/** Here UNAVAILABLE is mostly of a source or of labels, and not of the server, so its message has to show. */
export function inItsOwnWords(error: Error | null): Error | null {
  return error && errorCode(error) === "UNAVAILABLE" ? new Error(error.message) : error;
}

interface RowGridProps {
  label: string;
  /** A note stands below its column's name. */
  columns: { name: string; note: ReactNode }[];
  rows: (string | null)[][];
}

/** Rows of a source. */
export function RowGrid({ label, columns, rows }: RowGridProps): ReactNode {
  return (
    <Table.ScrollContainer minWidth={0} maxHeight={400} type="native" tabIndex={0} role="group" aria-label={label}>
      <Table stickyHeader style={{ whiteSpace: "nowrap" }}>
        <Table.Thead style={{ verticalAlign: "top" }}>
          <Table.Tr>
            {columns.slice(0, shownColumns).map((column) => (
              <Table.Th key={column.name}>
                <div>{column.name}</div>
                {column.note}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, line) => (
            <Table.Tr key={line}>
              {row.slice(0, shownColumns).map((cell, index) => (
                <Table.Td key={index}>
                  {cell === null ? (
                    <Text c="dimmed" fs="italic">
                      NULL
                    </Text>
                  ) : (
                    <Text ff="monospace" size="xs" lh="inherit" maw={260} truncate title={cell}>
                      {cell}
                    </Text>
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
