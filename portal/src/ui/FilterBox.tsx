import { TextInput, type TextInputProps } from "@mantine/core";
import { Search } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { NavigationType, useNavigationType } from "react-router";

interface FilterBoxProps extends Omit<TextInputProps, "value" | "onChange"> {
  /** As the address has it. */
  value: string;
  /** Must replace the address, and not add to the history. */
  onChange: (value: string) => void;
}

/** A box whose text is kept in the address. That lags behind typing, so the box follows only other moves, such as Back. */
export function FilterBox({ value, onChange, ...props }: FilterBoxProps): ReactNode {
  const box = useRef<HTMLInputElement>(null);
  const typed = useNavigationType() === NavigationType.Replace;
  useEffect(() => {
    if (!typed && box.current) box.current.value = value;
  }, [typed, value]);
  return (
    <TextInput
      ref={box}
      leftSection={<Search size={14} />}
      defaultValue={value}
      onChange={(event) => onChange(event.currentTarget.value)}
      {...props}
    />
  );
}
