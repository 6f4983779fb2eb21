import { Alert, NativeSelect, Table, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import { LineageEdgeDetailsDocument, type LineageEdgeFullFragment } from "@/api/generated";
import { useData } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { useMessages } from "@/i18n/messages";
import { terms } from "@/i18n/terms";
import { Capped } from "@/ui/Capped";
import { DatasetLink } from "@/ui/Dataset";
import { Loaded } from "@/ui/Loaded";
import { StatementText } from "@/ui/Statement";
import { TaskLink } from "@/ui/Task";

import type { DetailsProps } from "./Details";
import { Facts } from "./Facts";
import { messages } from "./messages";

export default function EdgeDetails({ id, picture: { links }, change }: DetailsProps & { id: string }): ReactNode {
  const m = useMessages(messages);
  const own = links.find((link) => link.id === id);
  const parallel = links.filter(({ from, to }) => from.id === own?.from.id && to.id === own.to.id);
  return (
    <>
      {parallel.length > 1 && (
        <NativeSelect
          size="xs"
          label={m.parallel(parallel.length)}
          data={parallel.map((link, index) => ({ value: link.id, label: m.statement(index + 1) }))}
          value={id}
          onChange={({ target: { value } }) => change(() => ({ show: value }))}
        />
      )}
      <Loaded query={useData(LineageEdgeDetailsDocument, { id })}>
        {({ node }) => (node?.__typename === "LineageEdge" ? <Edge key={id} edge={node} /> : <Text>{m.noEdge}</Text>)}
      </Loaded>
    </>
  );
}

function Edge({ edge }: { edge: LineageEdgeFullFragment }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const { time } = useFormat();
  const { statement, validFrom, validTo } = edge;
  return (
    <>
      <Facts
        facts={[
          [m.from, <DatasetLink dataset={edge.from} />],
          [m.to, <DatasetLink dataset={edge.to} />],
          [m.task, statement?.task && <TaskLink task={statement.task} />],
          [m.origin, t.edgeOrigin[edge.origin]],
          [m.period, validTo ? `${time(validFrom)} – ${time(validTo)}` : m.since(time(validFrom))],
        ]}
      />
      {!edge.columnsComplete && (
        <Alert color="orange" role="note" p="xs">
          {m.columnsIncomplete}
        </Alert>
      )}
      {statement && (
        <>
          <Title order={3}>SQL</Title>
          <StatementText statement={statement} />
        </>
      )}
      {edge.columns.length > 0 && <ColumnEdges columns={edge.columns} />}
    </>
  );
}

function ColumnEdges({ columns }: { columns: LineageEdgeFullFragment["columns"] }): ReactNode {
  const m = useMessages(messages);
  const t = useMessages(terms);
  const valuesFirst = columns.toSorted((a, b) => Number(!a.to) - Number(!b.to));
  return (
    <>
      <Title order={3}>{m.columns}</Title>
      <Capped items={valuesFirst} first={100}>
        {(shown) => (
          <Table horizontalSpacing={4} verticalSpacing={4} fz="xs" layout="fixed">
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{m.column.from}</Table.Th>
                <Table.Th>{m.column.to}</Table.Th>
                <Table.Th w={84}>{m.column.kind}</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map(({ from, to, kind }, index) => (
                <Table.Tr key={index}>
                  <Table.Td>{from.name}</Table.Td>
                  <Table.Td c={to ? undefined : "dimmed"}>{to?.name ?? <i>{m.rows}</i>}</Table.Td>
                  <Table.Td>{t.columnEdgeKind[kind]}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Capped>
    </>
  );
}
