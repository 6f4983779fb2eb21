import { ActionIcon, Button, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { Ellipsis, Pause, Pencil, Play, RefreshCw, Square, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";

import {
  SourcesCancelDocument,
  SourcesOptionsDocument,
  SourcesPauseDocument,
  SourcesRemoveDocument,
  SourcesResumeDocument,
  type SourcesScheduleFragment,
  SourcesStartDocument,
} from "@/api/generated";
import { queryClient, useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Confirm } from "@/ui/Confirm";
import { Failure } from "@/ui/Failure";

import { isActive } from "./live";

const messages = defineMessages({
  en: {
    run: "Run now",
    dryRun: "Dry run",
    full: "Run a full pass",
    cancel: "Cancel the run",
    edit: "Edit",
    more: "More actions",
    pause: "Pause",
    resume: "Resume",
    remove: "Remove",
    removeTitle: "Remove this schedule?",
    removeHint:
      "Its settings and its history are deleted for good. The datasets that it collected stay in the catalog.",
    dismiss: "Dismiss",
  },
  zh: {
    run: "立即运行",
    dryRun: "试运行",
    full: "全量采集",
    cancel: "取消运行",
    edit: "编辑",
    more: "更多操作",
    pause: "暂停",
    resume: "恢复",
    remove: "删除",
    removeTitle: "删除此采集计划？",
    removeHint: "其设置和运行记录将被永久删除。已采集的数据集仍保留在数据目录中。",
    dismiss: "关闭",
  },
});

export function Actions({
  schedule: { id, kind, paused, latestRun },
}: {
  schedule: SourcesScheduleFragment;
}): ReactNode {
  const m = useMessages(messages);
  const navigate = useNavigate();
  const start = useChange(SourcesStartDocument);
  const cancel = useChange(SourcesCancelDocument);
  const pause = useChange(SourcesPauseDocument);
  const resume = useChange(SourcesResumeDocument);
  const remove = useChange(SourcesRemoveDocument);
  const [removing, { open, close }] = useDisclosure();
  const kinds = useData(SourcesOptionsDocument, {}).data?.scheduleOptions.kinds;
  const readsSchemas = kinds?.some(({ name, readsLogs }) => name === kind && !readsLogs);
  const busy = isActive(latestRun) || start.isPending;
  const target = { schedule: id };
  const telling = {
    onError: (error: Error) => {
      const message = <Failure error={error} />;
      notifications.show({ message, color: "red", autoClose: 15_000, closeButtonProps: { "aria-label": m.dismiss } });
      void queryClient.invalidateQueries(); // A refusal usually means that the page is behind.
    },
  };

  return (
    <>
      {latestRun && isActive(latestRun) ? (
        <Button
          variant="default"
          leftSection={<Square size={14} />}
          disabled={latestRun.cancelRequested}
          onClick={() => cancel.mutate({ run: latestRun.id }, telling)}
        >
          {m.cancel}
        </Button>
      ) : (
        <Button
          leftSection={<Play size={14} />}
          loading={start.isPending}
          onClick={() => start.mutate(target, telling)}
        >
          {m.run}
        </Button>
      )}
      {readsSchemas && (
        <Button variant="default" disabled={busy} onClick={() => start.mutate({ ...target, dryRun: true }, telling)}>
          {m.dryRun}
        </Button>
      )}
      <Button component={Link} to={`/sources/${id}/edit`} variant="default" leftSection={<Pencil size={14} />}>
        {m.edit}
      </Button>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" size="input-sm" aria-label={m.more}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {readsSchemas && (
            <Menu.Item
              leftSection={<RefreshCw size={14} />}
              disabled={busy}
              onClick={() => start.mutate({ ...target, full: true }, telling)}
            >
              {m.full}
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={paused ? <Play size={14} /> : <Pause size={14} />}
            onClick={() => (paused ? resume : pause).mutate(target, telling)}
          >
            {paused ? m.resume : m.pause}
          </Menu.Item>
          <Menu.Item c="var(--mantine-color-error)" leftSection={<Trash2 size={14} />} onClick={open}>
            {m.remove}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Confirm
        opened={removing}
        onClose={close}
        title={m.removeTitle}
        consequence={m.removeHint}
        action={m.remove}
        change={remove}
        // Not a callback of `mutate`, which is dropped when the schedule's page goes. The dialog shows a failure.
        onConfirm={() =>
          void remove.mutateAsync(target).then(
            () => navigate("/sources", { replace: true }),
            () => undefined,
          )
        }
      />
    </>
  );
}
