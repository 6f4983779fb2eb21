import { Code } from "@mantine/core";
import type { ReactNode } from "react";

/** An error in the words of another system, which may be a whole stack trace. */
export function ErrorText({ text }: { text: string }): ReactNode {
  const style = { whiteSpace: "pre-wrap", borderLeft: "3px solid var(--mantine-color-error)" };
  return (
    <Code block tabIndex={0} mah={240} bg="var(--canvas)" style={style}>
      {text}
    </Code>
  );
}
