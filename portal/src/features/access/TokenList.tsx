import { Badge, Button, Switch, Table, Text } from "@mantine/core";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";

import {
  AccessMyTokensDocument,
  AccessRevokeMyTokenDocument,
  AccessRevokeTokenDocument,
  type AccessTokenFragment,
  AccessTokensDocument,
} from "@/api/generated";
import { useChange, usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Empty } from "@/ui/Empty";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    ended: "Show ended ones",
    holder: "Holder",
    madeBy: (name: string) => `Made by ${name}`,
    kinds: { SESSION: "Portal sign-in", ADMIN: "Admin token" },
    scopes: "May",
    unscoped: "All that its holder may",
    lastUse: "Last used",
    never: "Never",
    ends: "Expires",
    revoked: "Revoked",
    expired: "Expired",
    revoke: "Revoke",
    revokeNamed: (name: string) => `Revoke ${name}`,
    consequence: "Whatever uses it is refused from now on. This cannot be undone.",
    none: "No tokens",
    noneHint: "A token lets a script or a collector call the API.",
  },
  zh: {
    ended: "显示已失效的",
    holder: "持有者",
    madeBy: (name) => `由 ${name} 创建`,
    kinds: { SESSION: "门户登录", ADMIN: "管理员令牌" },
    scopes: "权限范围",
    unscoped: "持有者的全部权限",
    lastUse: "最近使用",
    never: "从不",
    ends: "到期时间",
    revoked: "已吊销",
    expired: "已过期",
    revoke: "吊销",
    revokeNamed: (name) => `吊销 ${name}`,
    consequence: "此后使用该令牌的请求都会被拒绝，且无法恢复。",
    none: "暂无令牌",
    noneHint: "脚本或采集器凭令牌调用 API。",
  },
});

interface TokenListProps {
  title: string;
  /** Lists the viewer's tokens. */
  own?: boolean;
  /** Otherwise, the id of the one user whose tokens to list. */
  user?: string;
  actions?: ReactNode;
}

export function TokenList({ title, own = false, user, actions }: TokenListProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const [parameters, setParameters] = useSearchParams();
  const active = !parameters.has("ended");
  const mine = usePages(AccessMyTokensDocument, { active }, (data) => data.tokens, { enabled: own });
  const all = usePages(AccessTokensDocument, { active, user }, (data) => data.tokens, { enabled: !own });
  const pages = own ? mine : all;
  const revoke = useChange(own ? AccessRevokeMyTokenDocument : AccessRevokeTokenDocument);
  const mayRevoke = useMay(own ? "MANAGE_TOKENS" : "ADMINISTER");
  const [chosen, choose] = useState<AccessTokenFragment>();
  const toggle = (): void => {
    const next = new URLSearchParams(parameters);
    if (active) next.set("ended", "true");
    else next.delete("ended");
    setParameters(next);
  };

  return (
    <Panel
      title={title}
      flush
      actions={
        <>
          <Switch size="xs" label={m.ended} checked={!active} onChange={toggle} />
          {actions}
        </>
      }
    >
      <Loaded query={pages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={KeyRound} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows
              columns={[[w.name], [m.holder, "14%"], [m.scopes], [m.lastUse, 140], [m.ends, 200], [w.actions, 100]]}
            >
              {items.map((token) => (
                <TokenRow
                  key={token.id}
                  token={token}
                  now={pages.dataUpdatedAt}
                  onRevoke={mayRevoke ? () => choose(token) : undefined}
                />
              ))}
            </Rows>
          )
        }
      </Loaded>
      <More pages={pages} />
      <Confirm
        opened={chosen !== undefined}
        onClose={() => choose(undefined)}
        title={m.revokeNamed(chosen?.name ?? "")}
        consequence={m.consequence}
        action={m.revoke}
        change={revoke}
        onConfirm={() => revoke.mutate({ token: chosen?.id ?? "" }, { onSuccess: () => choose(undefined) })}
      />
    </Panel>
  );
}

interface TokenRowProps {
  token: AccessTokenFragment;
  now: number;
  onRevoke?: () => void;
}

function TokenRow({ token, now, onRevoke }: TokenRowProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const format = useFormat();
  const { kind, holder, scopes, createdBy, lastUsedAt, expiresAt, revokedAt } = token;
  const name = kind === "API" ? token.name : m.kinds[kind];
  const expired = expiresAt !== null && Date.parse(expiresAt) <= now;
  const ending = revokedAt ? m.revoked : expired && m.expired;
  const allowed = scopes?.flatMap((scope) => (scope === "IDENTIFY" ? [] : w.permissions[scope]));
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={500} lineClamp={2}>
          {name}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {createdBy !== holder && m.madeBy(createdBy)}
        </Text>
      </Table.Td>
      <Table.Td>
        <Text lineClamp={2}>{holder}</Text>
      </Table.Td>
      <Table.Td c="dimmed">{allowed?.join(" · ") ?? m.unscoped}</Table.Td>
      <Table.Td>{lastUsedAt ? <Ago time={lastUsedAt} /> : "–"}</Table.Td>
      <Table.Td>
        {ending ? <Badge color="gray">{ending}</Badge> : expiresAt ? format.time(expiresAt) : m.never}
      </Table.Td>
      <Table.Td>
        {onRevoke && !ending && kind !== "ADMIN" && (
          <Button variant="default" size="compact-xs" aria-label={m.revokeNamed(name)} onClick={onRevoke}>
            {m.revoke}
          </Button>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
