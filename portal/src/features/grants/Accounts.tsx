import { Button, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { UserRoundCheck } from "lucide-react";
import { type ReactNode, useState } from "react";

import {
  GrantsAccountsDocument,
  GrantsRemoveAccountDocument,
  GrantsSetAccountDocument,
  GrantsSourcesDocument,
} from "@/api/generated";
import { useChange, useData, usePages } from "@/api/hooks";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Empty } from "@/ui/Empty";
import { Failure } from "@/ui/Failure";
import { Loaded, More } from "@/ui/Loaded";
import { Panel } from "@/ui/Page";
import { Rows } from "@/ui/Rows";
import { Ago } from "@/ui/Time";

import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "Whose each account is",
    tie: "Tie an account",
    untie: "Untie",
    untieOne: (account: string) => `Untie ${account}`,
    holder: "User",
    setBy: "Tied by",
    none: "No account is tied to a user",
    noneHint:
      "Access can be asked only for an account that an admin has tied to a user, who can then never approve it.",
    accountHint: "As the database has it. In MySQL, name@host.",
  },
  zh: {
    title: "账号归属",
    tie: "关联账号",
    untie: "解除",
    untieOne: (account) => `解除 ${account}`,
    holder: "用户",
    setBy: "关联人",
    none: "还没有关联任何账号",
    noneHint: "只能为管理员已关联到用户的账号申请权限，且该用户不能审批这些申请。",
    accountHint: "与数据库中一致。MySQL 写作 name@host。",
  },
});

export function Accounts(): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const mayChange = useMay("ADMINISTER");
  const [adding, setAdding] = useState(false);
  const pages = usePages(GrantsAccountsDocument, {}, (data) => data.accessAccounts);
  const remove = useChange(GrantsRemoveAccountDocument);
  const add = mayChange && (
    <Button size="xs" onClick={() => setAdding(true)}>
      {m.tie}
    </Button>
  );
  return (
    <Loaded query={pages}>
      {({ items }) => (
        <Panel title={m.title} actions={add} flush>
          <Failure error={remove.error} />
          {items.length === 0 ? (
            <Empty icon={UserRoundCheck} title={m.none} hint={m.noneHint} />
          ) : (
            <Rows columns={[[w.account], [w.source], [m.holder], [m.setBy], [w.actions, 110]]}>
              {items.map(({ source, account, holder, setBy, setAt }) => (
                <Table.Tr key={JSON.stringify([source.name, account])}>
                  <Table.Td fw={500}>{account}</Table.Td>
                  <Table.Td>{source.name}</Table.Td>
                  <Table.Td>{holder}</Table.Td>
                  <Table.Td>
                    <Text c="dimmed">
                      {setBy} · <Ago time={setAt} />
                    </Text>
                  </Table.Td>
                  <Table.Td>
                    {mayChange && (
                      <Button
                        variant="default"
                        size="compact-sm"
                        aria-label={m.untieOne(account)}
                        onClick={() => remove.mutate({ input: { source: source.name, account } })}
                      >
                        {m.untie}
                      </Button>
                    )}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Rows>
          )}
          <More pages={pages} />
          {adding && <AccountDialog onClose={() => setAdding(false)} />}
        </Panel>
      )}
    </Loaded>
  );
}

function AccountDialog({ onClose }: { onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const known = useData(GrantsSourcesDocument, {}).data?.sources ?? [];
  const sources = known.filter(({ connectableFor }) => connectableFor.length > 0).map(({ name }) => name);
  const [chosen, choose] = useState<string>();
  const [account, setAccount] = useState("");
  const [holder, setHolder] = useState("");
  const source = chosen ?? sources[0] ?? "";
  const change = useChange(GrantsSetAccountDocument);
  const save = (): void => change.mutate({ input: { source, account, holder: holder.trim() } }, { onSuccess: onClose });
  return (
    <FormDialog title={m.tie} action={w.save} change={change} onSubmit={save} onClose={onClose}>
      <NativeSelect
        label={w.source}
        data={sources}
        value={source}
        onChange={(event) => choose(event.currentTarget.value)}
      />
      <TextInput
        label={w.account}
        description={m.accountHint}
        required
        withAsterisk={false}
        value={account}
        onChange={(event) => setAccount(event.currentTarget.value)}
      />
      <TextInput
        label={m.holder}
        required
        withAsterisk={false}
        value={holder}
        onChange={(event) => setHolder(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
