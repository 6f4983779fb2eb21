import { Anchor, Badge, Button, Group, Stack, Text } from "@mantine/core";
import { DatabaseZap } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { Link } from "react-router";

import type { DatasetSummaryFragment } from "@/api/generated";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";

import { DatasetBadges, KindIcon } from "./Dataset";
import classes from "./DatasetList.module.css";
import { Empty } from "./Empty";
import { distinctOwners } from "./OwnerNames";
import { paths } from "./paths";

const messages = defineMessages({
  en: {
    datasets: "Datasets",
    unowned: "No owner",
    owners: (names: string[]) => `Owned by ${names.join(", ")}`,
    empty: "The catalog is empty",
    advice: "Connect a database or a metastore, and its tables will show here.",
    add: "Add a source",
  },
  zh: {
    datasets: "数据集",
    unowned: "无负责人",
    owners: (names) => `负责人：${names.join("、")}`,
    empty: "数据目录为空",
    advice: "连接数据库或元数据服务后，其中的表会显示在这里。",
    add: "添加数据源",
  },
});

const tagsShown = 3;
/** More of a description than its two lines can hold. */
const descriptionLength = 600;

/** A list of `DatasetRow`, in which the arrow keys go from one name to the next. */
export function DatasetList({ children }: { children: ReactNode }): ReactNode {
  const step = (event: KeyboardEvent): void => {
    const row = (event.target as Element).closest("li");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector("a")?.focus();
  };
  return (
    <ul className={classes.list} aria-label={useMessages(messages).datasets} onKeyDown={step}>
      {children}
    </ul>
  );
}

interface DatasetRowProps {
  dataset: DatasetSummaryFragment;
  /** Decorates the name and the description. */
  mark?: (text: string) => ReactNode;
  children?: ReactNode;
}

export function DatasetRow({ dataset, mark = (text) => text, children }: DatasetRowProps): ReactNode {
  const m = useMessages(messages);
  const owners = distinctOwners(dataset.owners).map(({ displayName }) => displayName);
  return (
    <li className={classes.row}>
      <KindIcon kind={dataset.kind} />
      <Stack gap={2} flex={1} miw={0}>
        <Group gap={6}>
          <Anchor component={Link} to={paths.dataset(dataset.id)} fw={600} lineClamp={2} mr={2}>
            {mark(dataset.name)}
          </Anchor>
          <DatasetBadges dataset={dataset} />
          {dataset.tags.slice(0, tagsShown).map((tag) => (
            <Badge key={tag} maw={200} title={tag}>
              {tag}
            </Badge>
          ))}
        </Group>
        {dataset.description && <Text lineClamp={2}>{mark(dataset.description.slice(0, descriptionLength))}</Text>}
        {children}
        <Text size="xs" c="dimmed" truncate>
          {dataset.source.name} · {owners.length > 0 ? m.owners(owners) : m.unowned}
        </Text>
      </Stack>
    </li>
  );
}

export function NoDatasets(): ReactNode {
  const m = useMessages(messages);
  const administers = useMay("ADMINISTER");
  return (
    <Empty icon={DatabaseZap} title={m.empty} hint={m.advice}>
      {administers && (
        <Button component={Link} to={paths.newSource}>
          {m.add}
        </Button>
      )}
    </Empty>
  );
}
