import { Group, Text, UnstyledButton } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

import type { ScratchpadAnalysisQuery } from "@/api/generated";
import { counted, defineMessages, useMessages } from "@/i18n/messages";
import { Diagnostics } from "@/ui/Diagnostics";

import type { Place } from "./places";
import classes from "./Scratchpad.module.css";

const messages = defineMessages({
  en: {
    title: "Diagnostics",
    understood: (count: number) => `${counted(count, "statement")}, understood in full`,
    found: (statements: number, count: number) =>
      `${counted(statements, "statement")}, ${counted(count, "diagnostic")}`,
    cut: (count: number) => `; the first ${count} are listed`,
  },
  zh: {
    title: "诊断信息",
    understood: (count) => `${count} 条语句，已全部解析`,
    found: (statements, count) => `${statements} 条语句，${count} 条诊断信息`,
    cut: (count) => `，仅列出前 ${count} 条`,
  },
});

const mostListed = 100;

interface FindingsProps {
  analysis: ScratchpadAnalysisQuery["analyzeSql"];
  onShow: (place: Place) => void;
}

export function Findings({ analysis: { statements, diagnostics, complete }, onShow }: FindingsProps): ReactNode {
  const m = useMessages(messages);
  const clean = complete && diagnostics.length === 0;
  return (
    <section aria-label={m.title} className={classes.findings}>
      <Group gap={6} px="md" py={6} role="status">
        {clean && <CircleCheck size={14} color="var(--mantine-color-green-light-color)" />}
        <Text size="xs" c="dimmed">
          {clean ? m.understood(statements.length) : m.found(statements.length, diagnostics.length)}
          {diagnostics.length > mostListed && m.cut(mostListed)}
        </Text>
      </Group>
      {diagnostics.slice(0, mostListed).map((diagnostic, index) => (
        <UnstyledButton key={index} className={classes.finding} onClick={() => onShow(diagnostic)}>
          <Diagnostics diagnostics={[diagnostic]} />
        </UnstyledButton>
      ))}
    </section>
  );
}
