// What the hook needs to know about one shell output, whichever agent ran the command.

export interface ShellOutput {
  threadId: string | null;
  command: string;
  /** Where the command ran. */
  cwd: string;
  exitCode: number | null;
  rawBytes: number;
  /** What the model receives if we do nothing. */
  baselineBytes: number;
  /** How to replace the output, or the reason why this agent does not allow it here. */
  replacement: Replacement | string;
}

export interface Replacement {
  read(): Buffer;
  /** Whether the agent would show only a `preview` of a file that it keeps, or drop the `middle` or even the `ending`. */
  agentCuts: 'preview' | 'middle' | 'ending' | null;
  /** The longest replacement: in characters where the agent drops the middle or the ending, else in bytes. */
  limit: number;
  /** Lines of our own, before and after the shortened text. */
  opening: string[];
  closing: string[];
  /** Where `deliver` puts a copy of the original, outside our own folder. */
  copy?: string | null;
  /** Throws if the output was left as it was. */
  deliver(text: string, raw: Buffer): void;
}

export type JsonObject = Record<string, unknown>;

// Hook payloads are read with these and not with zod, which the hook has no time to load.

export function objectAt(object: JsonObject, key: string): JsonObject {
  const value = object[key];
  if (!isObject(value)) throw new Error(`The agent sent no object in "${key}".`);
  return value;
}

export function textAt(object: JsonObject, key: string): string {
  const value = object[key];
  if (typeof value !== 'string') throw new Error(`The agent sent no text in "${key}".`);
  return value;
}

export function optionalText(object: JsonObject, key: string): string | null {
  const value = object[key];
  return typeof value === 'string' && value !== '' ? value : null;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null;
}
