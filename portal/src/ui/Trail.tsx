import { Anchor, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";

/** The lists that a page is from, above its heading. */
export function Trail({ links, children }: { links: [label: string, to: string][]; children?: ReactNode }): ReactNode {
  return (
    <Text c="dimmed" size="xs" lineClamp={1}>
      {links.map(([label, to], index) => (
        <Fragment key={to}>
          {index > 0 && " / "}
          <Anchor component={Link} to={to} inherit underline="always" c="dimmed">
            {label}
          </Anchor>
        </Fragment>
      ))}
      {children}
    </Text>
  );
}
