import { Checkbox, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";

import {
  ChangesCreateWebhookDocument,
  ChangesUpdateWebhookDocument,
  type ChangesWebhookFragment,
  ChangesWebhookOptionsDocument,
} from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { ShownOnce } from "@/ui/ShownOnce";

import { WatcherSelect, webhookPath } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "New webhook",
    edit: (name: string) => `Edit ${name}`,
    url: "URL",
    origins: (origins: string) => `The server allows ${origins}`,
    kinds: "Kinds of change",
    kindsHint: "With none chosen, it gets all.",
    ownerHint: "Only schema changes, deprecations, renames and removals upstream of what they own.",
    create: "Create",
    save: "Save",
    secret: "Copy the secret now",
    once: "The receiver checks each request's signature with it. It cannot be shown again.",
  },
  zh: {
    add: "新建 Webhook",
    edit: (name) => `编辑 ${name}`,
    url: "URL",
    origins: (origins) => `服务器允许的地址：${origins}`,
    kinds: "变更类型",
    kindsHint: "不选则接收全部类型。",
    ownerHint: "仅接收其所负责资产上游的表结构变更、弃用、重命名和删除。",
    create: "创建",
    save: "保存",
    secret: "请立即复制密钥",
    once: "接收方用它校验每个请求的签名。之后无法再次查看。",
  },
});

const everything: ChangesWebhookFragment["filter"] = {
  kinds: [],
  datasets: [],
  tasks: [],
  sources: [],
  namePrefix: null,
  since: null,
  upstreamOf: [],
};

interface WebhookDialogProps {
  /** Missing for a new one. The parts of its filter that the form lacks are kept. */
  webhook?: ChangesWebhookFragment;
  onClose: () => void;
}

export function WebhookDialog({ webhook, onClose }: WebhookDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const navigate = useNavigate();
  const origins = useData(ChangesWebhookOptionsDocument, {}).data?.webhookOptions.origins ?? [];
  const create = useChange(ChangesCreateWebhookDocument);
  const update = useChange(ChangesUpdateWebhookDocument);
  const [name, setName] = useState("");
  const [url, setUrl] = useState(webhook?.url ?? "");
  const [filter, setFilter] = useState(webhook?.filter ?? everything);

  const save = (): void => {
    const input = { url: url.trim(), filter };
    if (webhook) update.mutate({ input: { ...input, webhook: webhook.id } }, { onSuccess: onClose });
    else create.mutate({ input: { ...input, name: name.trim() } });
  };
  const made = create.data?.createWebhook;
  if (made) return <SecretDialog secret={made.secret} onClose={() => void navigate(webhookPath(made.webhook.id))} />;
  return (
    <FormDialog
      title={webhook ? m.edit(webhook.name) : m.add}
      action={webhook ? m.save : m.create}
      change={webhook ? update : create}
      onSubmit={save}
      onClose={onClose}
    >
      {!webhook && (
        <TextInput
          label={w.name}
          required
          withAsterisk={false}
          data-autofocus
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
      )}
      <TextInput
        label={m.url}
        description={origins.length > 0 && m.origins(origins.join(", "))}
        required
        withAsterisk={false}
        value={url}
        onChange={(event) => setUrl(event.currentTarget.value)}
      />
      <WatcherSelect
        description={m.ownerHint}
        value={filter.upstreamOf[0] ?? null}
        onChange={(id) => setFilter({ ...filter, upstreamOf: id ? [id] : [] })}
      />
      <TextInput
        label={w.namePrefix}
        value={filter.namePrefix ?? ""}
        onChange={(event) => setFilter({ ...filter, namePrefix: event.currentTarget.value })}
      />
      <Checkbox.Group
        label={m.kinds}
        description={m.kindsHint}
        value={filter.kinds}
        onChange={(kinds) => setFilter({ ...filter, kinds })}
      >
        <SimpleGrid cols={2} spacing={6} mt="xs">
          {Object.entries(w.kind).map(([kind, label]) => (
            <Checkbox key={kind} value={kind} label={label} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
    </FormDialog>
  );
}

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  return <ShownOnce title={m.secret} hint={m.once} secret={secret} onClose={onClose} />;
}
