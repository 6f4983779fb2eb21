import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type ReactNode, useId } from "react";

interface PageProps {
  /** The heading, and the name of the browser's tab. */
  title: string;
  description?: ReactNode;
  /** Above the heading, such as a link to the list that the page is from. */
  above?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function usePageTitle(title: string): void {
  useDocumentTitle(`${title} · Headwater`);
}

/** A column in which a child with `flex={1}` fills the rest of the window. */
export function Page({ title, description, above, actions, children }: PageProps): ReactNode {
  usePageTitle(title);
  return (
    <Stack p="lg" flex={1}>
      <Group justify="space-between" align="flex-end">
        <Stack gap={2} flex="1 1 320px">
          {above}
          <Title>{title}</Title>
          {description && (
            <Text c="dimmed" component="div">
              {description}
            </Text>
          )}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

interface PanelProps {
  title: string;
  actions?: ReactNode;
  /** Lets the content reach the edges, as a table should. */
  flush?: boolean;
  /** Whether it shows an earlier answer while the next is fetched. */
  busy?: boolean;
  children: ReactNode;
}

/** A titled part of a page. */
export function Panel({ title, actions, flush, busy, children }: PanelProps): ReactNode {
  const heading = useId();
  return (
    <Paper component="section" aria-labelledby={heading} aria-busy={busy} miw={0}>
      <Group justify="space-between" px="md" py="sm" gap="xs">
        <Title order={2} id={heading} size="h3">
          {title}
        </Title>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      <Stack gap={flush ? 0 : "sm"} px={flush ? 0 : "md"} pb={flush ? 0 : "md"}>
        {children}
      </Stack>
    </Paper>
  );
}
