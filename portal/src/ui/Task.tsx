import { Anchor, Group } from "@mantine/core";
import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { TaskBriefFragment } from "@/api/generated";

import { paths } from "./paths";

export function TaskLink({ task }: { task: TaskBriefFragment }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap" miw={0}>
      <Workflow size={16} color="var(--mantine-color-dimmed)" style={{ flex: "none" }} />
      <Anchor component={Link} to={paths.task(task.id)} fw={500} lineClamp={2} title={task.name}>
        {task.name}
      </Anchor>
    </Group>
  );
}
