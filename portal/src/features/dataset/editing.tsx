import { ActionIcon, Badge, Button, CloseButton, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";

import type { Permission } from "@/api/generated";
import { useMay } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

const messages = defineMessages({
  en: { save: "Save", cancel: "Cancel", remove: (name: string) => `Remove ${name}` },
  zh: { save: "保存", cancel: "取消", remove: (name) => `移除 ${name}` },
});

export interface Editing {
  allowed: boolean;
  opened: boolean;
  open: (event: MouseEvent<HTMLElement>) => void;
  close: () => void;
}

/** Whether an editor is open. Closing it gives the focus back to the button that opened it. */
export function useEditing(needs: Permission, orOwnerOf?: string): Editing {
  const allowed = useMay(needs, orOwnerOf);
  const [opener, setOpener] = useState<HTMLElement>();
  return {
    allowed,
    opened: opener !== undefined,
    open: (event) => setOpener(event.currentTarget),
    close: () => {
      opener?.focus();
      setOpener(undefined);
    },
  };
}

interface EditButtonProps {
  icon: LucideIcon;
  label: string;
  editing: Editing;
}

export function EditButton({ icon: Icon, label, editing }: EditButtonProps): ReactNode {
  if (!editing.allowed) return null;
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      c="dimmed"
      size="sm"
      aria-label={label}
      title={label}
      aria-expanded={editing.opened}
      onClick={editing.open}
    >
      <Icon size={14} />
    </ActionIcon>
  );
}

/** A list with nothing in it counts as open, although nothing shows. */
function showsChoices(input: Element): boolean {
  const list = document.getElementById(input.getAttribute("aria-controls") ?? "");
  return Boolean(list?.querySelector("[role=option]"));
}

interface EditorProps {
  label: string;
  /** Null while what is typed cannot be saved. */
  save: (() => Promise<unknown>) | null;
  saveLabel?: string;
  onClose: () => void;
  children: ReactNode;
}

/** A form in the page. It closes once it is saved, and otherwise stays as it is and says why. */
export function Editor({ label, save, saveLabel, onClose, children }: EditorProps): ReactNode {
  const m = useMessages(messages);
  const saving = useMutation({ mutationFn: (run: () => Promise<unknown>) => run(), onSuccess: onClose });
  return (
    <form
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        if (save && !saving.isPending) saving.mutate(save);
      }}
      onKeyDown={({ key, ctrlKey, metaKey, target, currentTarget, nativeEvent }) => {
        // Escape first ends what is being composed, or closes a list of choices.
        if (nativeEvent.isComposing) return;
        if (key === "Escape" && !showsChoices(target as Element)) onClose();
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    >
      <Stack gap="xs">
        {children}
        <Failure error={saving.error} />
        <Group gap="xs">
          <Button type="submit" size="xs" disabled={!save} loading={saving.isPending}>
            {saveLabel ?? m.save}
          </Button>
          <Button variant="default" size="xs" onClick={onClose}>
            {m.cancel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function RemoveButton({ name, onRemove }: { name: string; onRemove: () => void }): ReactNode {
  const label = useMessages(messages).remove(name);
  return (
    <CloseButton size="xs" c="inherit" variant="transparent" aria-label={label} title={label} onClick={onRemove} />
  );
}

interface ChipProps {
  name: string;
  color: string;
  title?: string;
  icon?: ReactNode;
  /** Missing for a viewer who may not. */
  onRemove?: () => void;
}

export function RemovableChip({ name, color, title, icon, onRemove }: ChipProps): ReactNode {
  return (
    <Badge
      color={color}
      title={title ?? name}
      maw="100%"
      pr={onRemove && 0}
      leftSection={icon}
      rightSection={onRemove && <RemoveButton name={name} onRemove={onRemove} />}
    >
      {name}
    </Badge>
  );
}
