import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../workspace/errors';
import type { Environment } from '../workspace/state-folder';
import { PROVIDERS, type Provider } from './providers';

export interface ApiKey {
  value: string;
  /** Completes "the key from …". */
  source: 'secret storage' | 'the environment' | '.env';
}

export type ApiKeys = Record<Provider, ApiKey | null>;

interface KeySources {
  env: Environment;
  /** From the editor's SecretStorage. */
  stored?: Partial<Record<Provider, string | null | undefined>>;
  /** The folder whose `.env` may supply the two keys. Nothing else is taken from that file. */
  dotenvFolder?: string | null;
  /** Told when `.env` exists but cannot be read. */
  warn?: (message: string) => void;
}

export function findKeys({ env, stored, dotenvFolder, warn }: KeySources): ApiKeys {
  const dotenv = dotenvFolder ? readDotenv(join(dotenvFolder, '.env'), warn) : '';
  const find = (provider: Provider): ApiKey | null => {
    const { keyVariable } = PROVIDERS[provider];
    return (
      keyFrom('secret storage', stored?.[provider]) ??
      keyFrom('the environment', env[keyVariable]) ??
      keyFrom('.env', assignedValue(dotenv, keyVariable))
    );
  };
  return { anthropic: find('anthropic'), openai: find('openai') };
}

function keyFrom(source: ApiKey['source'], text: string | null | undefined): ApiKey | null {
  const value = text?.trim();
  return value ? { value, source } : null;
}

/** The last assignment wins. Node 20's `parseEnv` loses a variable that follows a stray line or a line of blanks. */
function assignedValue(dotenv: string, variable: string): string | undefined {
  const assignment = new RegExp(`^[ \\t]*(?:export[ \\t]+)?${variable}[ \\t]*=[ \\t]*["']?([^"'#\\r\\n]*)`, 'gm');
  return [...dotenv.matchAll(assignment)].at(-1)?.[1];
}

function readDotenv(path: string, warn: KeySources['warn']): string {
  try {
    // A Python virtual environment may be called .env too.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return '';
    const text = new TextDecoder().decode(readFileSync(path));
    if (text.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8.');
    return text;
  } catch (error) {
    warn?.(`No API key was taken from ${path}: ${messageOf(error)}`);
    return '';
  }
}
