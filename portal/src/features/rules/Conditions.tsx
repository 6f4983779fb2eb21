import { Button, CloseButton, Fieldset, Group, NativeSelect, Stack, TagsInput, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

import { defineMessages, useMessages } from "@/i18n/messages";

import type { Draft, DraftCondition } from "./draft";
import { ColumnsSelect } from "./Selects";
import { choices, wording } from "./wording";

const messages = defineMessages({
  en: {
    add: "Judge only some rows",
    only: "Only rows where",
    test: "Condition",
    tests: { among: "is one of", within: "lies between", null: "is null", notNull: "is not null" } satisfies Record<
      DraftCondition["test"],
      string
    >,
    values: "Values",
    min: "From",
    max: "To",
    remove: "Remove the condition",
  },
  zh: {
    add: "只检查部分行",
    only: "仅检查满足条件的行",
    test: "条件",
    tests: { among: "属于", within: "介于", null: "为空", notNull: "不为空" },
    values: "取值",
    min: "从",
    max: "到",
    remove: "删除条件",
  },
});

export function Conditions({ dataset, form }: { dataset: string; form: UseFormReturnType<Draft> }): ReactNode {
  const m = useMessages(messages);
  const w = useMessages(wording);
  const blank: DraftCondition = { column: "", test: "among", values: [], min: "", max: "" };
  return (
    <>
      {form.values.where.map(({ column, test }, index) => {
        const path = `where.${index.toString()}`;
        return (
          <Fieldset key={index} legend={m.only} p="sm" pos="relative">
            <CloseButton
              aria-label={m.remove}
              size="sm"
              pos="absolute"
              top={0}
              right={8}
              onClick={() => form.removeListItem("where", index)}
            />
            <Stack gap="xs">
              <Group grow align="flex-start">
                <ColumnsSelect
                  label={w.column}
                  dataset={dataset}
                  most={1}
                  value={column ? [column] : []}
                  onChange={([chosen = ""]) => form.setFieldValue(`${path}.column`, chosen)}
                />
                <NativeSelect label={m.test} data={choices(m.tests)} {...form.getInputProps(`${path}.test`)} />
              </Group>
              {test === "among" && (
                <TagsInput label={m.values} splitChars={[]} allowDuplicates {...form.getInputProps(`${path}.values`)} />
              )}
              {test === "within" && (
                <Group grow>
                  <TextInput label={m.min} {...form.getInputProps(`${path}.min`)} />
                  <TextInput label={m.max} {...form.getInputProps(`${path}.max`)} />
                </Group>
              )}
            </Stack>
          </Fieldset>
        );
      })}
      <Button
        variant="subtle"
        size="compact-xs"
        w="fit-content"
        leftSection={<Plus size={14} />}
        onClick={() => form.insertListItem("where", blank)}
      >
        {m.add}
      </Button>
    </>
  );
}
