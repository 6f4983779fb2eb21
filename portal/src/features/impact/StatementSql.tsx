import type { ReactNode } from "react";

import { ImpactStatementDocument } from "@/api/generated";
import { useData } from "@/api/hooks";
import { Loaded } from "@/ui/Loaded";
import { StatementText } from "@/ui/Statement";

/** Fetched when it is shown, as a page of an impact may cross thousands of statements. */
export function StatementSql({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useData(ImpactStatementDocument, { id })}>
      {({ node }) => node?.__typename === "Statement" && <StatementText statement={node} />}
    </Loaded>
  );
}
