import { Button, NativeSelect } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { type QualityScope, QualityScopeChoicesDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { OwnerSelect } from "@/ui/OwnerSelect";
import { useAddress } from "@/ui/useAddress";

const messages = defineMessages({
  en: { source: "Source", all: "All", owner: "Owner", mine: "Mine" },
  zh: { source: "数据源", all: "全部", owner: "负责人", mine: "我负责的" },
});

export function useScope(): QualityScope {
  const [address] = useAddress();
  return { sources: address.getAll("source"), owners: address.getAll("owner") };
}

export function ScopeFields(): ReactNode {
  const m = useMessages(messages);
  const [address, setAddress] = useAddress();
  const owners = address.getAll("owner");
  const [owner = ""] = owners;
  const { data } = useData(
    QualityScopeChoicesDocument,
    { owner, chosen: owners.length === 1 },
    { placeholderData: keepPreviousData },
  );
  // A person also answers for what their team owns.
  const mine = [...new Set(data?.viewer.owners.map(({ id, kind, parent }) => (kind === "PERSON" && parent?.id) || id))];
  const showsMine = mine.length > 0 && mine.join() === owners.join();
  return (
    <>
      <NativeSelect
        label={m.source}
        w={180}
        value={address.get("source") ?? ""}
        data={[{ value: "", label: m.all }, ...(data?.sources.map(({ name }) => ({ value: name, label: name })) ?? [])]}
        onChange={(event) => setAddress({ source: event.currentTarget.value })}
      />
      <OwnerSelect
        label={m.owner}
        optional
        value={data?.owner ?? null}
        onChange={(chosen) => setAddress({ owner: chosen?.id ?? null })}
      />
      {mine.length > 0 && (
        <Button
          variant={showsMine ? "light" : "default"}
          aria-pressed={showsMine}
          onClick={() => setAddress({ owner: showsMine ? null : mine })}
        >
          {m.mine}
        </Button>
      )}
    </>
  );
}
