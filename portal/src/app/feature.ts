import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

import type { DatasetBriefFragment, Permission } from "@/api/generated";
import type { Translated } from "@/i18n/messages";

/** Imports a component when it is first shown, which keeps it out of the first page's script. */
type Load<Props = object> = () => Promise<{ default: ComponentType<Props> }>;

export interface PageEntry {
  /** As React Router takes it, such as `/tasks/:id`. */
  path: string;
  /** What the viewer needs to open it. By default, READ. */
  needs?: Permission;
  load: Load;
}

export interface MenuEntry {
  path: string;
  label: Translated<string>;
  icon: LucideIcon;
  section: "explore" | "quality" | "security" | "assets" | "manage" | "tools";
  order: number;
  /** Hides it from a viewer without this permission. */
  needs?: Permission;
  /** Loads the page anew, because the server gives it a policy of its own. */
  ownDocument?: boolean;
}

export interface DatasetTabProps {
  dataset: DatasetBriefFragment;
}

export interface DatasetTab {
  /** What follows the dataset's own path. It is empty for the first tab. */
  path: string;
  label: Translated<string>;
  order: number;
  load: Load<DatasetTabProps>;
}

/** What a folder of `features/` adds to the portal, as the default export of its `feature.ts`. */
export interface Feature {
  pages?: PageEntry[];
  menu?: MenuEntry[];
  datasetTabs?: DatasetTab[];
  /** Shown in the header of every page. */
  header?: ComponentType;
}
