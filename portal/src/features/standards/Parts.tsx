import { Anchor, Button, Checkbox, Code, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import type { TermChoiceFragment } from "@/api/generated";
import { useMay } from "@/api/viewer";
import { useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { download } from "@/ui/download";
import { Failure } from "@/ui/Failure";
import { paths } from "@/ui/paths";

import { wording } from "./wording";

export function TermLink({ term }: { term: TermChoiceFragment }): ReactNode {
  return (
    <Anchor component={Link} to={paths.term(term.id)} fw={500}>
      {term.name}
    </Anchor>
  );
}

const mostCodes = 12;

export function Codes({ texts }: { texts: string[] }): ReactNode {
  return (
    <Group gap={4}>
      {texts.slice(0, mostCodes).map((text) => (
        <Code key={text} style={{ overflowWrap: "anywhere" }}>
          {text || "''"}
        </Code>
      ))}
      {texts.length > mostCodes && <Text c="dimmed">+{texts.length - mostCodes}</Text>}
    </Group>
  );
}

interface ChoicesProps<Value extends string> {
  label: string;
  choices: readonly Value[];
  names?: Record<Value, string>;
  value: Value[];
  onChange: (value: Value[]) => void;
}

export function Choices<Value extends string>({
  label,
  choices,
  names,
  value,
  onChange,
}: ChoicesProps<Value>): ReactNode {
  return (
    <Checkbox.Group
      label={label}
      value={value}
      onChange={(chosen) => onChange(choices.filter((choice) => chosen.includes(choice)))}
    >
      <Group gap="6px 16px" mt={4}>
        {choices.map((choice) => (
          <Checkbox key={choice} value={choice} label={names?.[choice] ?? choice} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}

interface ExportProps {
  label: string;
  file: string;
  read: () => Promise<string>;
}

export function ExportButton({ label, file, read }: ExportProps): ReactNode {
  const save = useMutation({ mutationFn: async () => download(file, new Blob([await read()])) });
  return (
    <>
      <Button
        variant="default"
        leftSection={<Download size={16} />}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        {label}
      </Button>
      <Failure error={save.error} />
    </>
  );
}

interface EditAndRemoveProps {
  name: string;
  size?: string;
  dialog: (close: () => void) => ReactNode;
  consequence: string;
  remove: { isPending: boolean; error: Error | null; reset: () => void };
  onRemove: () => void;
}

/** A steward's two buttons, with their dialogs. */
export function EditAndRemove({ name, size, dialog, consequence, remove, onRemove }: EditAndRemoveProps): ReactNode {
  const w = useMessages(wording);
  const [doing, setDoing] = useState<"edit" | "remove">();
  const close = (): void => setDoing(undefined);
  if (!useMay("GOVERN")) return null;
  return (
    <Group gap={6}>
      {(["edit", "remove"] as const).map((action) => (
        <Button
          key={action}
          variant="default"
          size={size}
          aria-label={`${w[action]}: ${name}`}
          onClick={() => setDoing(action)}
        >
          {w[action]}
        </Button>
      ))}
      {doing === "edit" && dialog(close)}
      <Confirm
        opened={doing === "remove"}
        onClose={close}
        title={name}
        consequence={consequence}
        action={w.remove}
        change={remove}
        onConfirm={onRemove}
      />
    </Group>
  );
}
