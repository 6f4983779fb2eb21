import type { UseFormReturnType } from "@mantine/form";
import type { ReactNode } from "react";

import type { SourcesKindFragment } from "@/api/generated";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Panel } from "@/ui/Page";

import { AddressChoice } from "./AddressChoice";
import type { Settings } from "./settings";
import { isOpen, sampleAddress, type Way } from "./ways";

const messages = defineMessages({ en: { title: "Where it is" }, zh: { title: "位置" } });

interface AddressFieldsProps {
  form: UseFormReturnType<Settings>;
  kind: SourcesKindFragment;
  ways: Way[];
}

export function AddressFields({ form, kind, ways }: AddressFieldsProps): ReactNode {
  const m = useMessages(messages);
  const chosen = ways.find((way) => way.via === form.values.via && isOpen(way));
  return (
    <Panel title={m.title}>
      <AddressChoice
        ways={ways}
        via={form.values.via}
        onVia={(via) => form.setFieldValue("via", via)}
        input={{ placeholder: chosen && sampleAddress(chosen, kind), ...form.getInputProps("address") }}
        columns={Math.min(ways.length, 3)}
      />
    </Panel>
  );
}
