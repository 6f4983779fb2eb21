import { type ReactNode, useState } from "react";

import { type AddressInput, type ConnectionUse, SourcesConnectDocument, SourcesOptionsDocument } from "@/api/generated";
import { useChange, useData } from "@/api/hooks";
import { defineMessages, useMessages } from "@/i18n/messages";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";

import { AddressChoice } from "./AddressChoice";
import { isOpen, waysByUrl } from "./ways";
import { wording } from "./wording";

const messages = defineMessages({ en: { save: "Save" }, zh: { save: "保存" } });

interface ConnectionDialogProps {
  source: string;
  use: ConnectionUse;
  /** The present one, if the use is on. */
  address?: AddressInput;
  onClose: () => void;
}

export function ConnectionDialog({ source, use, address, onClose }: ConnectionDialogProps): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const options = useData(SourcesOptionsDocument, {});
  const connect = useChange(SourcesConnectDocument);
  const ways = options.data ? waysByUrl(options.data.scheduleOptions) : [];
  const [chosen, setChosen] = useState(address?.via);
  const [value, setValue] = useState(address?.value ?? "");
  const via = chosen ?? ways.find(isOpen)?.via ?? "VARIABLE";
  return (
    <FormDialog
      title={w.uses[use][0]}
      action={m.save}
      change={connect}
      onSubmit={() => connect.mutate({ source, use, address: { via, value: value.trim() } }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Loaded query={options}>
        {() => (
          <AddressChoice
            ways={ways}
            via={via}
            onVia={setChosen}
            input={{ value, onChange: (event) => setValue(event.currentTarget.value) }}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}
