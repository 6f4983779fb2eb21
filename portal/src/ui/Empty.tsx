import { Button, EmptyState } from "@mantine/core";
import { type LucideIcon, MapPinOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { defineMessages, useMessages } from "@/i18n/messages";

import { Page } from "./Page";

const messages = defineMessages({
  en: { hint: "The link may be mistyped, or meant for another catalog.", search: "Search the catalog" },
  zh: { hint: "链接可能有误，或属于另一个数据目录。", search: "搜索数据目录" },
});

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  hint?: ReactNode;
  /** Buttons that do it. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): ReactNode {
  return (
    <EmptyState variant="light" size="sm" icon={<Icon />} title={title} description={hint} p="xl">
      {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
    </EmptyState>
  );
}

/** The whole page, for an address that leads to nothing. */
export function NotFound({ title }: { title: string }): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={title}>
      <Empty icon={MapPinOff} title={m.hint}>
        <Button component={Link} to="/">
          {m.search}
        </Button>
      </Empty>
    </Page>
  );
}
