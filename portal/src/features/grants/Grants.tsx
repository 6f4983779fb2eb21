import { Badge, Stack, Switch, Table, Text } from "@mantine/core";
import { ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";

import {
  type AccessStanding,
  GrantsFoundDocument,
  type GrantsFoundQuery,
  GrantsGrantImpactDocument,
} from "@/api/generated";
import { useData, usePages } from "@/api/hooks";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { DatasetLink, LevelBadge } from "@/ui/Dataset";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { OpeningRow, Rows } from "@/ui/Rows";
import { useAddress } from "@/ui/useAddress";

import { Impact } from "./Impact";
import { ColumnNames } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    count: (count: number) => counted(count, "grant"),
    unapprovedOnly: "Only those that nobody approved",
    none: "No such grant was found",
    noneHint: "Grants are known only in sources that have a connection for them. An admin sets one under Sources.",
    who: "Who",
    what: "What",
    standing: "Approval",
    standings: {
      APPROVED: "Approved",
      OUTGROWN: "Approved for a lower level",
      UNAPPROVED: "Not approved",
    } satisfies Record<AccessStanding, string>,
    kinds: { GRANT: "", OWNERSHIP: "Owns the table", SUPERUSER: "Superuser" },
    everyone: "Every account",
    members: (names: string) => `Through it: ${names}`,
    server: "Every table of the server",
    database: "Every table of such databases",
    revokeThere: "The server takes away only what requests gave. Revoke any other grant in the database itself.",
    wide: "To see what losing it would break, open the Access tab of a table that it covers.",
  },
  zh: {
    count: (count) => `${count.toLocaleString("zh")} 项授权`,
    unapprovedOnly: "只看未经审批的",
    none: "未发现此类授权",
    noneHint: "只有配置了授权连接的数据源才能采集授权。管理员可在“数据源”中配置。",
    who: "被授权方",
    what: "范围",
    standing: "审批情况",
    standings: { APPROVED: "已审批", OUTGROWN: "审批时密级较低", UNAPPROVED: "未经审批" },
    kinds: { GRANT: "", OWNERSHIP: "表的所有者", SUPERUSER: "超级用户" },
    everyone: "所有账号",
    members: (names) => `经由此角色：${names}`,
    server: "服务器上的所有表",
    database: "匹配的库中的所有表",
    revokeThere: "服务器只回收由申请产生的权限。其他授权请在数据库中回收。",
    wide: "如需查看回收的影响，请打开其涵盖的某张表的“数据权限”页。",
  },
});

const colors: Record<AccessStanding, string> = { APPROVED: "green", OUTGROWN: "orange", UNAPPROVED: "red" };

type Grant = GrantsFoundQuery["accessGrants"]["nodes"][number];

/** The grants of all sources, or those that cover one dataset. */
export function Grants({ dataset }: { dataset?: string }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [params, setParams] = useAddress();
  const unapproved = params.has("unapproved");
  const variables = { dataset, approved: unapproved ? false : null };
  const pages = usePages(GrantsFoundDocument, variables, (data) => data.accessGrants, { keepPrevious: true });
  const filter = (
    <Switch
      label={m.unapprovedOnly}
      checked={unapproved}
      onChange={() => setParams({ unapproved: unapproved ? null : "1" })}
    />
  );
  return (
    <Loaded query={pages}>
      {({ first, items }) => (
        <Panel title={m.count(first.accessGrants.totalCount)} actions={filter} busy={pages.isPlaceholderData} flush>
          {items.length === 0 ? (
            <Empty icon={ShieldQuestion} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows opening columns={[[m.who], [m.what], [w.source, 140], [w.level, 160], [m.standing, 220]]}>
              {items.map((grant) => (
                <GrantRow key={grant.id} grant={grant} dataset={dataset ?? grant.dataset?.id} />
              ))}
            </Rows>
          )}
          <More pages={pages} />
        </Panel>
      )}
    </Loaded>
  );
}

function GrantRow({ grant, dataset }: { grant: Grant; dataset?: string }): ReactNode {
  const m = useMessages(messages);
  const { grantee, members, scope, object } = grant;
  const notes = [
    m.kinds[grant.kind],
    grant.everyone && m.everyone,
    members.length > 0 && m.members(members.join(", ")),
  ];
  const details = (
    <Stack gap="xs">
      {dataset ? <GrantImpact grant={grant.id} dataset={dataset} /> : <Text>{m.wide}</Text>}
      <Text c="dimmed">{m.revokeThere}</Text>
    </Stack>
  );
  return (
    <OpeningRow name={`${grantee} · ${object ?? grant.source.name}`} details={details}>
      <Table.Td>
        <Text fw={500}>{grantee}</Text>
        <Text size="xs" c="dimmed" lineClamp={3}>
          {notes.filter(Boolean).join(" · ")}
        </Text>
      </Table.Td>
      <Table.Td>
        {grant.dataset ? <DatasetLink dataset={grant.dataset} /> : <Text>{object ?? m.server}</Text>}
        {scope !== "SERVER" && <ColumnNames columns={scope === "DATABASE" ? [m.database] : grant.columns} />}
      </Table.Td>
      <Table.Td>{grant.source.name}</Table.Td>
      <Table.Td>
        <LevelBadge level={grant.level} />
      </Table.Td>
      <Table.Td>
        <Badge color={colors[grant.standing]}>{m.standings[grant.standing]}</Badge>
      </Table.Td>
    </OpeningRow>
  );
}

function GrantImpact(variables: { grant: string; dataset: string }): ReactNode {
  const query = useData(GrantsGrantImpactDocument, variables);
  return <Loaded query={query}>{({ accessGrantImpact }) => <Impact impact={accessGrantImpact} />}</Loaded>;
}
