import { ActionIcon, Anchor, Box, Group, Table, Text } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { type OwnershipBranchFragment, OwnershipChildrenDocument } from "@/api/generated";
import { usePages } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Loaded, More } from "@/ui/Loaded";
import { paths } from "@/ui/paths";
import { Rows } from "@/ui/Rows";

import { OwnerLink } from "./Parts";
import { wording } from "./wording";

const messages = defineMessages({
  en: { name: "Name", email: "Email", members: "Members", membersOf: (name: string) => `Members of ${name}` },
  zh: { name: "名称", email: "邮箱", members: "成员", membersOf: (name) => `${name} 的成员` },
});

/** A table of owners, whose rows open to show those below them. */
export function BranchTable({ children }: { children: ReactNode }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  return <Rows columns={[[w.owner, "35%"], [m.name], [m.email], [m.members, 100], [w.datasets, 100]]}>{children}</Rows>;
}

interface BranchProps {
  owner: OwnershipBranchFragment;
  depth?: number;
  openByDefault?: boolean;
}

export function Branch({ owner, depth = 0, openByDefault = false }: BranchProps): ReactNode {
  const m = useMessages(messages);
  const format = useFormat();
  const [open, setOpen] = useState(openByDefault);
  const members = owner.children.totalCount;
  const datasets = owner.datasets.totalCount;
  return (
    <>
      <Table.Tr>
        <Table.Td>
          <Group gap={4} wrap="nowrap" pl={Math.min(depth, 8) * 20}>
            <Box w={22} flex="none">
              {members > 0 && (
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  size="sm"
                  display="flex"
                  aria-label={m.membersOf(owner.displayName)}
                  aria-expanded={open}
                  onClick={() => setOpen(!open)}
                >
                  {open ? <ChevronDown size={16} /> : <ChevronRight size={16} />}
                </ActionIcon>
              )}
            </Box>
            <OwnerLink owner={owner} />
          </Group>
        </Table.Td>
        <Table.Td>
          <Text lineClamp={2}>{owner.name}</Text>
        </Table.Td>
        <Table.Td>
          <Text lineClamp={2}>{owner.email}</Text>
        </Table.Td>
        <Table.Td>{members > 0 && format.number(members)}</Table.Td>
        <Table.Td>
          {datasets > 0 && (
            <Anchor component={Link} to={paths.search("", { owners: owner.name })}>
              {format.number(datasets)}
            </Anchor>
          )}
        </Table.Td>
      </Table.Tr>
      {open && members > 0 && <Members id={owner.id} depth={depth + 1} />}
    </>
  );
}

export function Members({ id, depth }: { id: string; depth: number }): ReactNode {
  const pages = usePages(OwnershipChildrenDocument, { id }, (data) => data.owner?.children);
  return (
    <>
      {pages.data?.items.map((owner) => (
        <Branch key={owner.id} owner={owner} depth={depth} />
      ))}
      {(!pages.isSuccess || pages.hasNextPage) && (
        <Table.Tr>
          <Table.Td colSpan={5}>
            <Loaded query={pages}>{() => <More pages={pages} />}</Loaded>
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
}
