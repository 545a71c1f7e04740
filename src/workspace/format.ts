// The format of stored records. The hook before every tool call loads this, so it imports nothing.

export const STORE_FORMAT = 3;

/**
 * Every reader of the store passes what it parsed through here. Format 3 only adds fields to format 2, and their
 * schemas give the defaults. A file is rewritten when its record next changes. Format 1 lies outside the store.
 */
export function inCurrentFormat(stored: unknown): unknown {
  return formatOf(stored) === 2 ? { ...(stored as object), v: STORE_FORMAT } : stored;
}

export function formatOf(stored: unknown): number {
  return Number((stored as { v?: unknown } | null | undefined)?.v);
}

/** The second copy of a record that must not be lost. */
export const spareOf = (name: string): string => `${name}.spare`;
