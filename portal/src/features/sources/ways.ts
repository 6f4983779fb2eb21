import type { AddressForm, SourcesKindFragment, SourcesOptionsFragment } from "@/api/generated";

/** One way of saying where a source is. */
export interface Way {
  via: AddressForm;
  /** What the operator allows. If it is empty, this way is closed. */
  allowed: string[];
  /** The flag of `headwater serve` that opens it, with a sample value. */
  flag: string;
}

/** The ways that a kind of collector can take, open or not, the most usual first. */
export function waysOf(kind: SourcesKindFragment, options: SourcesOptionsFragment): Way[] {
  const byPath: Way[] = [{ via: "PATH", allowed: options.dataFolders, flag: "--allow-files /srv/data" }];
  // Superset always wants a password, which a URL in the open may not have.
  const byUrl = waysByUrl(options).filter(({ via }) => via !== "URL" || kind.name !== "superset");
  return [...(kind.readsFiles ? byPath : []), ...(kind.schemes.length > 0 ? byUrl : [])];
}

export function waysByUrl(options: SourcesOptionsFragment): Way[] {
  return [
    { via: "VARIABLE", allowed: options.variables, flag: "--allow-env 'SOURCE_*'" },
    { via: "SECRET_FILE", allowed: options.secretFolders, flag: "--allow-secrets /run/secrets" },
    { via: "URL", allowed: options.hosts, flag: "--allow-host HOST:PORT" },
  ];
}

/** Whether a kind reads values to detect sensitive columns. Only the server can do that. */
export function isSampling(kind: string): boolean {
  return kind.startsWith("sample:");
}

export function isOpen(way: Way): boolean {
  return way.allowed.length > 0;
}

/** What an address of this way looks like on this server. */
export function sampleAddress({ via, allowed: [first = ""] }: Way, kind: SourcesKindFragment): string {
  if (via === "VARIABLE") return first.replace("*", "SHOP");
  return via === "URL" ? `${kind.schemes[0] ?? ""}://reader@${first}` : `${first.replace(/\/$/, "")}/shop`;
}

function sampleLocation({ name, readsFiles, schemes: [scheme] }: SourcesKindFragment): string {
  if (readsFiles || !scheme) return "/srv/data/shop";
  if (name === "superset") return "https://USER:PASSWORD@HOST";
  return /^(postgres|mysql|hive2)/.test(scheme) ? `${scheme}://USER:PASSWORD@HOST/DATABASE` : `${scheme}://HOST:PORT`;
}

function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Starts a server on which this kind can be scheduled in its most usual way. */
export function serveCommand(kind: SourcesKindFragment, { via, flag }: Way): string {
  return `${via === "VARIABLE" ? `SOURCE_SHOP=${sampleLocation(kind)} ` : ""}headwater serve ${flag}`;
}

/** Makes one pass from another machine, without a schedule. */
export function collectCommand(kind: SourcesKindFragment, source: string, server: string): string {
  const flag = `--source ${shellWord(source.trim() || "shop")}`;
  const command = kind.readsLogs
    ? `headwater ingest logs ${kind.name.replace("logs:", "")} ${flag} ${sampleLocation(kind)}`
    : `HEADWATER_SOURCE_URL=${sampleLocation(kind)} headwater collect ${kind.name} ${flag}`;
  return `export HEADWATER_URL=${shellWord(server)} HEADWATER_TOKEN=TOKEN\n${command}`;
}
