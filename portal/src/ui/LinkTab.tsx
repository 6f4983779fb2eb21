import { Tabs, type TabsTabProps } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

/** A tab with an address of its own. Its `Tabs` needs no `onChange`. */
export function LinkTab({ to, ...props }: TabsTabProps & { to: string }): ReactNode {
  return (
    <Tabs.Tab
      {...props}
      renderRoot={(root: object) => <Link {...root} type={undefined} to={to} preventScrollReset />}
      onKeyDown={(event) => {
        if (event.key !== " ") return; // Space chooses a tab, but does not follow a link.
        event.preventDefault();
        event.currentTarget.click();
      }}
    />
  );
}
