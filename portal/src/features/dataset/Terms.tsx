import { Anchor, Badge, Group } from "@mantine/core";
import { BookOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import {
  type DatasetColumnFragment,
  DatasetLinkTermDocument,
  DatasetUnlinkTermDocument,
  type TermChoiceFragment,
} from "@/api/generated";
import { useChange } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";
import { paths } from "@/ui/paths";
import { TermSelect } from "@/ui/TermSelect";

import { Editor, RemoveButton } from "./editing";

const messages = defineMessages({
  en: { term: "Term", link: "Link to a term", through: (field: string) => `Through the standard field ${field}` },
  zh: { term: "术语", link: "关联术语", through: (field) => `来自标准字段 ${field}` },
});

interface Target {
  dataset: string;
  column: string;
}

interface TermsProps {
  target: Target;
  column: DatasetColumnFragment;
  editable: boolean;
}

/** A column's terms. The one that comes with its standard field cannot be taken away here. */
export function Terms({ target, column: { terms, standardField: field }, editable }: TermsProps): ReactNode {
  const m = useMessages(messages);
  const unlink = useChange(DatasetUnlinkTermDocument);
  return (
    <>
      <Group gap={6}>
        {terms.map(({ id, name }) => {
          const through = field?.term?.id === id ? m.through(field.name) : undefined;
          const remove = editable && !through && (
            <RemoveButton name={name} onRemove={() => unlink.mutate({ input: { ...target, term: id } })} />
          );
          return (
            <Badge
              key={id}
              color="gray"
              title={through ?? name}
              maw="100%"
              pr={remove ? 0 : undefined}
              leftSection={<BookOpen size={11} />}
              rightSection={remove}
            >
              <Anchor component={Link} to={paths.term(id)} inherit c="inherit">
                {name}
              </Anchor>
            </Badge>
          );
        })}
      </Group>
      <Failure error={unlink.error} />
    </>
  );
}

export function TermEditor({ target, onClose }: { target: Target; onClose: () => void }): ReactNode {
  const m = useMessages(messages);
  const link = useChange(DatasetLinkTermDocument);
  const [term, setTerm] = useState<TermChoiceFragment | null>(null);
  return (
    <Editor
      label={m.link}
      save={term && (() => link.mutateAsync({ input: { ...target, term: term.id } }))}
      onClose={onClose}
    >
      <TermSelect label={m.term} value={term} onChange={setTerm} autoFocus />
    </Editor>
  );
}
