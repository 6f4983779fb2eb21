import { type Permission, ViewerDocument, ViewerOwnsDocument, type ViewerQuery } from "./generated";
import { useData } from "./hooks";

/** Who is signed in. Undefined until the server has said. */
export function useViewer(): ViewerQuery["viewer"] | undefined {
  return useData(ViewerDocument, {}).data?.viewer;
}

/**
 * Whether to offer a control, by the terms of the schema's `@requires`: a permission, or else an owner's rights over a
 * dataset or a task. It is false until that is known. The server decides either way.
 */
export function useMay(permission: Permission, orOwnerOf?: string): boolean {
  const permissions = useViewer()?.permissions ?? [];
  const permitted = permissions.includes(permission);
  const asking = !permitted && orOwnerOf !== undefined && permissions.includes("OWN");
  const owns = useData(ViewerOwnsDocument, { target: orOwnerOf ?? "" }, { enabled: asking }).data?.viewer.owns;
  return permitted || (asking && owns === true);
}
