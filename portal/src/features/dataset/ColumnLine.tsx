import { ActionIcon, Anchor, Badge, Group, Stack, Table, Text } from "@mantine/core";
import {
  BookPlus,
  ChevronDown,
  ChevronRight,
  KeyRound,
  type LucideIcon,
  Pencil,
  ShieldPlus,
  Waypoints,
  Zap,
} from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "react-router";

import type { DatasetFactsFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { paths } from "@/ui/paths";

import type { ColumnRow } from "./columnTree";
import classes from "./Dataset.module.css";
import { DescriptionEditor } from "./Description";
import { EditButton, useEditing } from "./editing";
import { LabelEditor, Labels } from "./Labels";
import { TermEditor, Terms } from "./Terms";

const messages = defineMessages({
  en: {
    keys: { PRIMARY: "Primary key", UNIQUE: "Unique", FOREIGN: "Foreign key" },
    partOf: (key: string) => `${key} (part)`,
    partitionKey: "Partition key",
    untyped: "unknown",
    references: "References",
    fields: (name: string) => `Fields of ${name}`,
    describe: (name: string) => `Describe ${name}`,
    label: (name: string) => `Label ${name}`,
    term: (name: string) => `Link ${name} to a term`,
    lineage: (name: string) => `Lineage of ${name}`,
    impact: (name: string) => `Impact of changing ${name}`,
  },
  zh: {
    keys: { PRIMARY: "主键", UNIQUE: "唯一键", FOREIGN: "外键" },
    partOf: (key) => `联合${key}`,
    partitionKey: "分区键",
    untyped: "未知",
    references: "引用",
    fields: (name) => `${name} 的子字段`,
    describe: (name) => `编辑 ${name} 的描述`,
    label: (name) => `为 ${name} 添加分类`,
    term: (name) => `为 ${name} 关联术语`,
    lineage: (name) => `${name} 的血缘`,
    impact: (name) => `变更 ${name} 的影响`,
  },
});

interface ColumnLineProps {
  facts: DatasetFactsFragment;
  row: ColumnRow;
  /** Whether the address points at it. */
  chosen: boolean;
  folded: boolean;
  /** Missing while a filter decides what shows. */
  onFold?: () => void;
  /** Called when an editor opens in it. What it returns is called when the last one closes. */
  onEdit: (path: string) => () => void;
}

/** Waits a frame, as the router puts a new page at its top after this. */
function reveal(line: HTMLElement | null): void {
  if (line) requestAnimationFrame(() => line.scrollIntoView({ block: "center" }));
}

export function ColumnLine({ facts, row, chosen, folded, onFold, onEdit }: ColumnLineProps): ReactNode {
  const m = useMessages(messages);
  const describing = useEditing("EDIT", facts.id);
  const labelling = useEditing("GOVERN", facts.id);
  const linking = useEditing("EDIT", facts.id);
  const { path, column } = row;
  const edited = describing.opened || labelling.opened || linking.opened;
  useEffect(() => (edited ? onEdit(path) : undefined), [edited, onEdit, path]);
  const target = { dataset: facts.id, column: path };
  const keys = facts.keys.filter(({ columns }) => columns.includes(path));

  return (
    <Table.Tr className={classes.column} aria-current={chosen} ref={chosen ? reveal : undefined}>
      <Table.Td pl={16 + Math.min(row.depth, 6) * 16}>
        <Group gap="2px 6px">
          <Group gap={2} wrap="nowrap" align="flex-start">
            <Text fw={500} lineClamp={3} title={path}>
              {row.name}
            </Text>
            {row.children.length > 0 && onFold && (
              <ActionIcon
                variant="subtle"
                color="gray"
                size="sm"
                aria-label={m.fields(path)}
                aria-expanded={!folded}
                onClick={onFold}
              >
                {folded ? <ChevronRight size={14} /> : <ChevronDown size={14} />}
              </ActionIcon>
            )}
          </Group>
          {keys.map(
            ({ kind, columns }, index) =>
              kind !== "FOREIGN" && (
                <Badge key={index} color="gray" leftSection={<KeyRound size={11} />} title={columns.join(", ")}>
                  {columns.length > 1 ? m.partOf(m.keys[kind]) : m.keys[kind]}
                </Badge>
              ),
          )}
          {column?.partitionKey && <Badge>{m.partitionKey}</Badge>}
        </Group>
      </Table.Td>
      <Table.Td>
        <Text ff="monospace" size="xs" lh="22px" c="dimmed" lineClamp={2} title={row.type ?? undefined}>
          {row.type ?? m.untyped}
        </Text>
      </Table.Td>
      <Table.Td>
        <Stack gap={4}>
          {describing.opened ? (
            <DescriptionEditor {...target} description={column?.description ?? null} onClose={describing.close} />
          ) : (
            column?.description && <Text className={classes.prose}>{column.description}</Text>
          )}
          {keys.map((key, index) => key.kind === "FOREIGN" && <Reference key={index} foreign={key} column={path} />)}
          {column && column.labels.length > 0 && <Labels target={target} labels={column.labels} />}
          {labelling.opened && <LabelEditor target={target} onClose={labelling.close} />}
          {column && column.terms.length > 0 && <Terms target={target} column={column} editable={linking.allowed} />}
          {linking.opened && <TermEditor target={target} onClose={linking.close} />}
        </Stack>
      </Table.Td>
      <Table.Td>
        {column && (
          <Group gap={3} wrap="nowrap">
            <EditButton icon={Pencil} label={m.describe(path)} editing={describing} />
            <EditButton icon={ShieldPlus} label={m.label(path)} editing={labelling} />
            <EditButton icon={BookPlus} label={m.term(path)} editing={linking} />
            <IconLink icon={Waypoints} label={m.lineage(path)} to={paths.lineage(facts.id, path)} />
            <IconLink icon={Zap} label={m.impact(path)} to={paths.impact(facts.id, path)} />
          </Group>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function Reference({ foreign, column }: { foreign: DatasetFactsFragment["keys"][number]; column: string }): ReactNode {
  const m = useMessages(messages);
  const other = foreign.referencedColumns[foreign.columns.indexOf(column)];
  const name = [foreign.referencedName, other].filter(Boolean).join(".");
  return (
    <Text c="dimmed">
      {name ? m.references : m.keys.FOREIGN}{" "}
      {foreign.referencedDataset ? (
        <Anchor component={Link} to={paths.column(foreign.referencedDataset.id, other ?? "")} underline="always">
          {name}
        </Anchor>
      ) : (
        name
      )}
    </Text>
  );
}

function IconLink({ icon: Icon, label, to }: { icon: LucideIcon; label: string; to: string }): ReactNode {
  return (
    <ActionIcon
      component={Link}
      to={to}
      variant="subtle"
      c="var(--mantine-color-anchor)"
      size="sm"
      aria-label={label}
      title={label}
    >
      <Icon size={14} />
    </ActionIcon>
  );
}
