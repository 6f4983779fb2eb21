import type { ReactNode } from "react";

import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Page } from "@/ui/Page";

import { KeysPanel } from "./Keys";
import { OutputsPanel } from "./Outputs";
import { PoliciesPanel } from "./Policies";

const messages = defineMessages({
  en: {
    title: "Masking",
    description: "How sensitive columns are hidden in previews, downloads, views and copies.",
  },
  zh: { title: "数据脱敏", description: "敏感字段在预览、下载、视图和副本中的隐藏方式。" },
});

export default function MaskingPage(): ReactNode {
  const m = useMessages(messages);
  return (
    <Page title={m.title} description={m.description}>
      <PoliciesPanel />
      <OutputsPanel />
      {useMay("AUDIT") && <KeysPanel />}
    </Page>
  );
}
