import { Anchor, CloseButton, Group, Paper, Text } from "@mantine/core";
import { Info, Route, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { useMessages } from "@/i18n/messages";
import { Capped } from "@/ui/Capped";
import { paths } from "@/ui/paths";

import { messages } from "./messages";
import type { Origin } from "./path";
import type { Picture } from "./picture";
import type { ChangeView } from "./useView";

/** Says which path is lit, and whatever the picture lacks. */
export function Notices({ picture, change }: { picture: Picture; change: ChangeView }): ReactNode {
  const m = useMessages(messages);
  const { path, scope, datasets, links } = picture;
  const alone = links.length === 0 && datasets.values().every(({ up, down }) => up.totalCount + down.totalCount === 0);
  const clear = (
    <CloseButton
      size="sm"
      aria-label={m.clearPath}
      onClick={() => change(() => ({ column: undefined, of: undefined }))}
    />
  );
  return (
    <>
      {path && (
        <Notice icon={<Route size={15} color="var(--accent)" />} action={clear}>
          <Group gap="0 12px">
            <Text lineClamp={1}>
              {m.path} <b>{`${datasets.get(path.dataset)?.name ?? ""}.${path.column}`}</b>
            </Text>
            <Anchor component={Link} to={paths.impact(path.dataset, path.column)}>
              {m.impact}
            </Anchor>
          </Group>
          {path.origins.length > 0 && <Origins key={`${path.dataset} ${path.column}`} origins={path.origins} />}
          {path.hops.length === 0 && !path.cut && <Warning>{m.pathEmpty}</Warning>}
          {path.cut && <Warning>{m.pathCut}</Warning>}
          {path.doubtful && <Warning>{m.pathDoubtful}</Warning>}
        </Notice>
      )}
      {!path && scope.column !== undefined && (
        <Notice icon={<Info size={15} />} action={clear}>
          {m.noColumn(scope.column.slice(0, 100))}
        </Notice>
      )}
      {picture.cut && <Notice icon={<TriangleAlert size={15} color="var(--doubt)" />}>{m.cut}</Notice>}
      {alone && <Notice icon={<Info size={15} />}>{scope.asOf ? m.noneThen : m.none}</Notice>}
    </>
  );
}

/** The far ends of a long path are out of sight, and they are what the reader came for. */
function Origins({ origins }: { origins: Origin[] }): ReactNode {
  const m = useMessages(messages);
  return (
    <Group role="group" aria-label={m.origins} gap="0 10px" mah={96} style={{ overflowY: "auto" }}>
      <Text size="xs" c="dimmed">
        {m.origins}
      </Text>
      <Capped items={origins} first={4}>
        {(shown) =>
          shown.map(({ dataset, column }, index) => (
            <Anchor key={index} component={Link} to={paths.column(dataset.id, column)} size="xs" lineClamp={1}>
              {`${dataset.name}.${column}`}
            </Anchor>
          ))
        }
      </Capped>
    </Group>
  );
}

function Notice({ icon, action, children }: { icon: ReactNode; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Paper role="status" px="sm" py={6} shadow="xs" maw="100%">
      <Group gap="xs" wrap="nowrap" preventGrowOverflow={false}>
        <Group flex="none">{icon}</Group>
        <div>{children}</div>
        {action}
      </Group>
    </Paper>
  );
}

function Warning({ children }: { children: string }): ReactNode {
  return (
    <Text size="xs" c="var(--warning)">
      {children}
    </Text>
  );
}
