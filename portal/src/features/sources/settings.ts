import type { AddressForm, LogSettingsInput, ScheduleInput, SourcesSettingsFragment } from "@/api/generated";

/** An empty number box holds "". */
type Amount = number | string;

/** A schedule as its form holds it. Empty text stands for a setting that is left to its default. */
export interface Settings {
  source: string;
  name: string;
  kind: string;
  via: AddressForm;
  address: string;
  cron: string;
  timeZone: string;
  include: string[];
  exclude: string[];
  fold: string;
  maxRemovedPercent: Amount;
  fullEveryHours: Amount;
  timeoutSeconds: Amount;
  retries: Amount;
  retryDelaySeconds: Amount;
  feed: string;
  database: string;
  searchPath: string[];
  prefix: string;
  logTimeZone: string;
  complete: "" | "true" | "false";
  maxGapMinutes: Amount;
}

/** The whole numbers that the server takes. */
export const ranges = {
  maxRemovedPercent: { min: 1, max: 100 },
  fullEveryHours: { min: 0, max: 8784 },
  timeoutSeconds: { min: 1, max: 86_400 },
  retries: { min: 0, max: 10 },
  retryDelaySeconds: { min: 1, max: 3600 },
  maxGapMinutes: { min: 1, max: 10_080 },
};

export function newSettings(source: string, kind: string, via: AddressForm): Settings {
  return settingsOf({
    sourceName: source,
    name: "",
    kind,
    address: { via, value: "" },
    logs: null,
    include: [],
    exclude: [],
    fold: null,
    maxRemovedPercent: 50,
    cron: "0 2 * * *",
    timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    fullEveryHours: 24,
    timeoutSeconds: 7200,
    retries: 3,
    retryDelaySeconds: 30,
  });
}

export function settingsOf({ sourceName, address, logs, cron, fold, ...same }: SourcesSettingsFragment): Settings {
  const complete = logs?.complete ?? null;
  return {
    ...same,
    source: sourceName,
    via: address.via,
    address: address.value,
    cron: cron ?? "",
    fold: fold ?? "",
    feed: logs?.feed ?? "",
    database: logs?.database ?? "",
    searchPath: logs?.searchPath ?? [],
    prefix: logs?.prefix ?? "",
    logTimeZone: logs?.timeZone ?? "",
    complete: complete === null ? "" : complete ? "true" : "false",
    maxGapMinutes: logs?.maxGapMinutes ?? "",
  };
}

/**
 * Every field of the input is required here, so that one that the API gains is a type error, and not a setting that an
 * edit resets. `paused` is left as it is.
 */
export function inputOf(
  settings: Settings,
  readsLogs: boolean,
  isNew: boolean,
): Required<Omit<ScheduleInput, "paused">> {
  const logs: Required<LogSettingsInput> = {
    feed: settings.feed || null,
    database: settings.database || null,
    searchPath: settings.searchPath.length > 0 ? settings.searchPath : null,
    prefix: settings.prefix || null, // Not trimmed: it usually ends with a space.
    timeZone: settings.logTimeZone.trim() || null,
    complete: settings.complete ? settings.complete === "true" : null,
    maxGapMinutes: settings.maxGapMinutes === "" ? null : Number(settings.maxGapMinutes),
  };
  // The two names are a schedule's identity, so those of one that exists go back exactly as they came.
  const named = (name: string): string => (isNew ? name.trim() : name);
  return {
    source: named(settings.source),
    name: named(settings.name) || null,
    replace: !isNew,
    kind: settings.kind,
    address: { via: settings.via, value: settings.address.trim() },
    logs: readsLogs && Object.values(logs).some((value) => value !== null) ? logs : null,
    include: readsLogs ? [] : settings.include,
    exclude: readsLogs ? [] : settings.exclude,
    fold: readsLogs ? null : settings.fold || null,
    cron: settings.cron.trim() || null,
    timeZone: settings.timeZone.trim(),
    maxRemovedPercent: Number(settings.maxRemovedPercent),
    fullEveryHours: Number(settings.fullEveryHours),
    timeoutSeconds: Number(settings.timeoutSeconds),
    retries: Number(settings.retries),
    retryDelaySeconds: Number(settings.retryDelaySeconds),
  };
}
