import { Anchor, Button, Code, Group, Table, Text } from "@mantine/core";
import { Shield } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import {
  type ClassificationFullFragment,
  ClassificationInstallDocument,
  ClassificationRemoveDocument,
  ClassificationTreeDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { LevelBadge } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Page, Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";

import { ClassificationForm } from "./ClassificationForm";
import { Dialog, DialogButton } from "./Dialog";
import { LevelsPanel } from "./Levels";
import { inTreeOrder } from "./tree";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Classifications",
    description: "The kinds of sensitive data, how closely each is kept, and how it is found.",
    add: "New classification",
    install: "Add the starter set",
    installed: (count: number) =>
      count > 0 ? `Added ${counted(count, "classification")}.` : "The whole starter set is here already.",
    count: (count: number) => counted(count, "classification"),
    none: "There are no classifications yet",
    noneHint: "The starter set finds e-mail addresses, phone numbers, ids, cards and secrets by the names of columns.",
    level: "Level",
    rule: "Detected by",
    names: "Names",
    values: "Values",
    edit: "Edit",
    remove: "Remove",
    removing:
      "Its unconfirmed detections go with it. It cannot be removed while it has children, or a label that a person set or confirmed.",
  },
  zh: {
    title: "分类分级",
    description: "敏感数据的类别、各自的密级，以及识别方式。",
    add: "新建分类",
    install: "添加预置分类",
    installed: (count) => (count > 0 ? `已添加 ${count.toLocaleString("zh")} 个分类。` : "预置分类均已存在。"),
    count: (count) => `${count.toLocaleString("zh")} 个分类`,
    none: "还没有分类",
    noneHint: "预置分类可根据字段名识别邮箱、电话、身份证号、银行卡号和密钥等。",
    level: "密级",
    rule: "识别方式",
    names: "名称",
    values: "取值",
    edit: "编辑",
    remove: "删除",
    removing: "其未确认的识别结果将一并删除。若仍有下级分类，或有人工设置、确认的标记，则无法删除。",
  },
});

export default function ClassificationsPage(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  // Read anew each time, as a "new" one that exists would be overwritten.
  const tree = useData(ClassificationTreeDocument, {}, { staleTime: 0 });
  const install = useChange(ClassificationInstallDocument);
  const all = tree.data?.classifications;
  const added = install.data?.installStarterClassifications.added.length;
  const governs = useMay("GOVERN");
  const actions = governs && all && (
    <>
      <Text role="status" c="dimmed">
        {added !== undefined && m.installed(added)}
      </Text>
      <Button variant="default" loading={install.isPending} onClick={() => install.mutate({})}>
        {m.install}
      </Button>
      <DialogButton label={m.add} primary>
        {(close) => <ClassificationForm all={all} onClose={close} />}
      </DialogButton>
    </>
  );
  return (
    <Page title={m.title} description={m.description} actions={actions}>
      <Failure error={install.error} />
      <LevelsPanel />
      <Loaded query={tree}>
        {({ classifications }) => (
          <Panel title={m.count(classifications.length)} flush>
            {classifications.length === 0 ? (
              <Empty icon={Shield} title={m.none} hint={m.noneHint} />
            ) : (
              <Capped items={inTreeOrder(classifications)} first={100} p="md">
                {(shown) => (
                  <Rows columns={[[w.classification], [m.level, "18%"], [m.rule, "30%"], [w.actions, 150]]}>
                    {shown.map(({ item, depth }) => (
                      <Row key={item.id} item={item} depth={depth} all={classifications} />
                    ))}
                  </Rows>
                )}
              </Capped>
            )}
          </Panel>
        )}
      </Loaded>
    </Page>
  );
}

interface RowProps {
  item: ClassificationFullFragment;
  depth: number;
  all: ClassificationFullFragment[];
}

function Row({ item, depth, all }: RowProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const remove = useChange(ClassificationRemoveDocument);
  const patterns = [
    [m.names, item.namePattern],
    [m.values, item.valuePattern],
  ];
  return (
    <Table.Tr>
      <Table.Td pl={16 + Math.min(depth, 6) * 24}>
        <Anchor component={Link} to={paths.search("", { classifications: item.name })} fw={500} lineClamp={2}>
          {item.name}
        </Anchor>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {item.description?.slice(0, 300)}
        </Text>
      </Table.Td>
      <Table.Td>
        <LevelBadge level={item.level} />
      </Table.Td>
      <Table.Td>
        {item.detector && <Text>{w.detectors[item.detector]}</Text>}
        {patterns.map(
          ([what, pattern]) =>
            pattern && (
              <Text key={what} lineClamp={3}>
                {what} <Code>{pattern}</Code>
              </Text>
            ),
        )}
      </Table.Td>
      <Table.Td>
        <Group gap={6}>
          <DialogButton label={m.edit} subject={item.name}>
            {(close) => <ClassificationForm edited={item} all={all} onClose={close} />}
          </DialogButton>
          <DialogButton label={m.remove} subject={item.name}>
            {(close) => (
              <Dialog
                title={item.name}
                action={m.remove}
                save={() => remove.mutateAsync({ input: { classification: item.id } })}
                onClose={close}
              >
                <Text>{m.removing}</Text>
              </Dialog>
            )}
          </DialogButton>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
