import type { LayerRequirement, ViolationKind } from "@/api/generated";

export const requirements: LayerRequirement[] = ["OWNER", "DESCRIPTION", "COLUMN_DESCRIPTIONS", "CLASSIFICATION"];

export const layerKinds: ViolationKind[] = [
  "TABLE_NAME",
  "COLUMN_NAME",
  "FORBIDDEN_READ",
  "MISSING_OWNER",
  "MISSING_DESCRIPTION",
  "MISSING_COLUMN_DESCRIPTION",
  "MISSING_CLASSIFICATION",
];

export const fieldKinds: ViolationKind[] = ["FIELD_NAME", "FIELD_TYPE"];

/** Whether a new layer or field would replace one of those that there are. */
export function isTaken(name: string, all: { name: string }[] = []): boolean {
  return all.some((other) => other.name.toLowerCase() === name.trim().toLowerCase());
}
