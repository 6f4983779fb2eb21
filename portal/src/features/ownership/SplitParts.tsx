import { Button, Fieldset, Group, MultiSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";

import { ReorganisationMembersDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";

import { SourceSelect } from "./Parts";
import { emptyPart, type SplitPart } from "./part";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    part: (number: number) => `Part ${number}`,
    team: "New or existing team",
    tasks: "Pattern of tasks",
    members: "Members",
    add: "Add a part",
    remove: "Remove the last part",
  },
  zh: {
    part: (number) => `第 ${number} 部分`,
    team: "新的或已有的团队",
    tasks: "任务名称模式",
    members: "成员",
    add: "添加一部分",
    remove: "删除最后一部分",
  },
});

interface SplitPartsProps {
  /** The id of the team that is split, once it is chosen. */
  team?: string;
  parts: SplitPart[];
  onChange: (parts: SplitPart[]) => void;
}

export function SplitParts({ team, parts, onChange }: SplitPartsProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const found = useData(ReorganisationMembersDocument, { id: team ?? "" }, { enabled: team !== undefined });
  const members = found.data?.owner?.children.nodes.map(({ id, displayName }) => ({ value: id, label: displayName }));
  return (
    <>
      {parts.map((part, i) => {
        const set = (values: Partial<SplitPart>): void =>
          onChange(parts.map((each) => (each === part ? { ...part, ...values } : each)));
        const text = (field: "team" | "database" | "pattern" | "taskPattern", label: string): ReactNode => (
          <TextInput
            label={label}
            required={field === "team"}
            value={part[field]}
            onChange={(event) => set({ [field]: event.currentTarget.value })}
          />
        );
        return (
          <Fieldset key={i} legend={m.part(i + 1)}>
            <SimpleGrid cols={{ base: 1, sm: 3 }}>
              {text("team", m.team)}
              <MultiSelect
                label={m.members}
                searchable
                error={found.error?.message}
                data={members}
                value={part.members}
                onChange={(chosen) => set({ members: chosen })}
              />
              {text("taskPattern", m.tasks)}
              <SourceSelect value={part.source} onChange={(source) => set({ source })} />
              {text("database", w.database)}
              {text("pattern", w.pattern)}
            </SimpleGrid>
          </Fieldset>
        );
      })}
      <Group gap="xs">
        <Button variant="default" size="xs" onClick={() => onChange([...parts, emptyPart()])}>
          {m.add}
        </Button>
        {parts.length > 1 && (
          <Button variant="default" size="xs" onClick={() => onChange(parts.slice(0, -1))}>
            {m.remove}
          </Button>
        )}
      </Group>
    </>
  );
}
