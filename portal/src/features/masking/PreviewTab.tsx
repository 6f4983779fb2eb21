import { Anchor, Button, Stack, Switch, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, Lock, Table2, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { errorCode } from "@/api/client";
import {
  MaskingOfDatasetDocument,
  MaskingPreviewDocument,
  type MaskingPreviewQuery,
  MaskingSetAudienceDocument,
  type RowAudience,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import type { DatasetTabProps } from "@/app/feature";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { inItsOwnWords, onlyWhenAsked, RowGrid, shownColumns } from "@/ui/RowGrid";

import { Columns, isSensitive, MaskBadge } from "./Columns";
import { DecryptButton } from "./Decrypt";
import { exportRows } from "./export";
import { NewOutputButton } from "./NewOutput";
import { OutputsPanel } from "./Outputs";

const messages = defineMessages({
  en: {
    rows: "Rows",
    shown: (count: number, more: boolean) => `${more ? "The first" : "All"} ${counted(count, "row")}, masked for you.`,
    audited: "Each preview and download is in the audit log.",
    download: "Download CSV",
    brokeOff: "The download broke off, so nothing was saved. The server's log says why.",
    empty: "It has no rows",
    off: "The server reads no rows from this source",
    offHint: "An admin can switch that on for a source in PostgreSQL, MySQL, Hive or Spark.",
    connect: "Connections",
    closed: "These rows are not open to you",
    closedHint: "Request access to the dataset, or ask a steward to open its masked rows to everyone.",
    masks: "Masks",
    policies: "Policies",
    open: "Open the masked rows to everyone",
    leftOut: (count: number) => `The download has ${counted(count, "more column")}.`,
  },
  zh: {
    rows: "数据",
    shown: (count, more) => `${more ? "前" : "全部"} ${count.toLocaleString("zh")} 行，已按你的权限脱敏。`,
    audited: "每次预览和下载都会记入审计日志。",
    download: "下载 CSV",
    brokeOff: "下载中断，未保存任何内容。原因见服务器日志。",
    empty: "没有数据",
    off: "服务器不从此数据源读取数据",
    offHint: "管理员可以为 PostgreSQL、MySQL、Hive 或 Spark 数据源开启此功能。",
    connect: "连接",
    closed: "你无权查看这些数据",
    closedHint: "请申请访问此数据集，或请数据管家向所有人开放脱敏后的数据。",
    masks: "脱敏方式",
    policies: "脱敏策略",
    open: "向所有人开放脱敏后的数据",
    leftOut: (count) => `下载的文件中还有 ${count.toLocaleString("zh")} 个字段。`,
  },
});

export default function PreviewTab({ dataset }: DatasetTabProps): ReactNode {
  const m = useMessages(messages);
  const query = useData(MaskingOfDatasetDocument, { id: dataset.id });
  const uses = query.data?.dataset?.source.connectedFor ?? [];
  const [mayRead, mayConnect] = [useMay("READ_DATA"), useMay("ADMINISTER")];
  const enabled = mayRead && uses.includes("READ");
  const preview = useData(MaskingPreviewDocument, { dataset: dataset.id }, { ...onlyWhenAsked, enabled });
  const shown = preview.error ? undefined : preview.data?.preview;
  const saving = useMutation({ mutationFn: () => exportRows(dataset, m.brokeOff) });

  const rows = !uses.includes("READ") ? (
    <Empty icon={Unplug} title={m.off} hint={m.offHint}>
      {mayConnect && (
        <Button component={Link} to={paths.connections(dataset.source.name)} variant="default">
          {m.connect}
        </Button>
      )}
    </Empty>
  ) : !mayRead || errorCode(preview.error) === "FORBIDDEN" ? (
    <Empty icon={Lock} title={m.closed} hint={m.closedHint} />
  ) : (
    <Loaded query={{ data: shown, error: inItsOwnWords(preview.error), refetch: preview.refetch }}>
      {(data) => <Grid preview={data} />}
    </Loaded>
  );
  return (
    <Loaded query={query}>
      {({ dataset: found }) =>
        found && (
          <Stack p="lg">
            <Failure error={inItsOwnWords(saving.error)} />
            <Panel
              title={m.rows}
              flush
              actions={
                <>
                  {mayRead && <DecryptButton dataset={dataset.id} columns={found.masking.columns} />}
                  {shown && (
                    <Button
                      size="xs"
                      leftSection={<Download size={14} />}
                      loading={saving.isPending}
                      onClick={() => saving.mutate()}
                    >
                      {m.download}
                    </Button>
                  )}
                </>
              }
            >
              {rows}
            </Panel>
            <Panel
              title={m.masks}
              flush
              actions={
                <>
                  {uses.includes("READ") && <Audience dataset={dataset.id} audience={found.masking.audience} />}
                  <Anchor component={Link} to="/masking" size="sm" ml="sm">
                    {m.policies}
                  </Anchor>
                </>
              }
            >
              <Columns columns={shown?.columns ?? found.masking.columns} />
            </Panel>
            <OutputsPanel
              dataset={dataset.id}
              actions={
                <>
                  {(uses.includes("WRITE") || ["hive", "spark"].includes(dataset.source.platform)) && (
                    <NewOutputButton kind="VIEW" dataset={dataset} />
                  )}
                  {uses.includes("READ") && <NewOutputButton kind="COPY" dataset={dataset} />}
                </>
              }
            />
          </Stack>
        )
      }
    </Loaded>
  );
}

function Audience({ dataset, audience }: { dataset: string; audience: RowAudience }): ReactNode {
  const m = useMessages(messages);
  const change = useChange(MaskingSetAudienceDocument);
  if (!useMay("GOVERN")) return null;
  const chosen = change.isPending ? change.variables.input.audience : audience;
  return (
    <Switch
      label={m.open}
      checked={chosen === "EVERYONE"}
      error={change.error?.message}
      onChange={({ currentTarget }) =>
        change.mutate({ input: { dataset, audience: currentTarget.checked ? "EVERYONE" : "ENTITLED" } })
      }
    />
  );
}

function Grid({ preview }: { preview: MaskingPreviewQuery["preview"] }): ReactNode {
  const m = useMessages(messages);
  const { columns, rows, truncated } = preview;
  if (rows.length === 0) return <Empty icon={Table2} title={m.empty} />;
  const notes = [m.shown(rows.length, truncated), m.audited];
  if (columns.length > shownColumns) notes.push(m.leftOut(columns.length - shownColumns));
  return (
    <>
      <RowGrid
        label={m.rows}
        rows={rows}
        columns={columns.map((column) => ({
          name: column.name,
          note: isSensitive(column) && <MaskBadge mask={column.mask} />,
        }))}
      />
      <Text c="dimmed" size="xs" px="md" py="sm">
        {notes.join(" ")}
      </Text>
    </>
  );
}
