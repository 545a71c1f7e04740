import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { messageOf } from '../workspace/errors';
import type { Environment } from '../workspace/state-folder';
import { PROVIDERS, type Provider } from './providers';

export interface ApiKey {
  value: string;
  /** Completes "the key from …". */
  source: 'secret storage' | 'the environment' | '.env';
}

export type ApiKeys = Record<Provider, ApiKey | null>;

export interface KeySources {
  env: Environment;
  /** From the editor's SecretStorage. */
  stored?: Partial<Record<Provider, string | null | undefined>>;
  /** The folder whose `.env` may supply the two keys. Nothing else is taken from that file. */
  dotenvFolder?: string | null;
  /** Told when `.env` exists but cannot be read. */
  warn?: (message: string) => void;
}

export function findKeys({ env, stored, dotenvFolder, warn }: KeySources): ApiKeys {
  const dotenv = dotenvFolder ? readDotenv(join(dotenvFolder, '.env'), warn) : {};
  const find = (provider: Provider): ApiKey | null => {
    const { keyVariable } = PROVIDERS[provider];
    return (
      keyFrom('secret storage', stored?.[provider]) ??
      keyFrom('the environment', env[keyVariable]) ??
      keyFrom('.env', dotenv[keyVariable])
    );
  };
  return { anthropic: find('anthropic'), openai: find('openai') };
}

function keyFrom(source: ApiKey['source'], text: string | null | undefined): ApiKey | null {
  const value = text?.trim();
  return value ? { value, source } : null;
}

function readDotenv(path: string, warn: KeySources['warn']): Environment {
  try {
    // A Python virtual environment may be called .env too.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return {};
    return parseEnv(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    warn?.(`No API key was taken from ${path}: ${messageOf(error)}`);
    return {};
  }
}
