import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { useMessages } from "@/i18n/messages";

import { wording } from "./wording";

/** The way back to the list, above a page's heading. */
export function Trail(): ReactNode {
  return (
    <Anchor component={Link} to="/sources" size="xs" c="dimmed" underline="always" w="fit-content">
      {useMessages(wording).sources}
    </Anchor>
  );
}
