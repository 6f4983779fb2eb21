import { Autocomplete, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { type ReactNode, useState } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";
import { Panel } from "@/ui/Page";

import type { Settings } from "./settings";
import { wording } from "./wording";

const messages = defineMessages({
  en: {
    title: "When it runs",
    preset: "How often",
    custom: "By a cron expression",
    cron: "Cron expression",
    cronHint:
      "Minute, hour, day, month and weekday, as in 30 2 * * *; or @daily, or @every 15m. If empty, only on request.",
    timeZone: "Time zone",
  },
  zh: {
    title: "何时运行",
    preset: "频率",
    custom: "自定义 cron 表达式",
    cron: "Cron 表达式",
    cronHint: "依次为分、时、日、月、星期，如 30 2 * * *；也可写 @daily 或 @every 15m。留空则仅手动运行。",
    timeZone: "时区",
  },
});

export const timeZones = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function CalendarFields({ form }: { form: UseFormReturnType<Settings> }): ReactNode {
  const m = useMessages(messages);
  const { presets } = useMessages(wording);
  const [custom, setCustom] = useState(!(form.values.cron in presets));
  return (
    <Panel title={m.title}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NativeSelect
          label={m.preset}
          data={Object.entries({ ...presets, custom: m.custom }).map(([value, label]) => ({ value, label }))}
          value={custom ? "custom" : form.values.cron}
          onChange={({ currentTarget: { value } }) => {
            setCustom(value === "custom");
            if (value !== "custom") form.setFieldValue("cron", value);
          }}
        />
        <Autocomplete label={m.timeZone} data={timeZones} limit={50} required {...form.getInputProps("timeZone")} />
      </SimpleGrid>
      {custom && (
        <TextInput label={m.cron} description={m.cronHint} spellCheck={false} {...form.getInputProps("cron")} />
      )}
    </Panel>
  );
}
