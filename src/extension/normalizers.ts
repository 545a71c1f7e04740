import * as vscode from 'vscode';
import { inOrderOfPreference } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { findKeys } from '../models/keys';
import type { Provider } from '../models/providers';
import type { NormalizerName } from '../routing/decision';
import { chooseNormalizer, type Normalizer, type NormalizerSettings } from '../routing/normalizer';
import { editorModel } from './editor-model';
import { logError } from './log';
import { chosenAgent, normalizerSettings } from './settings';

export interface Normalizers {
  /** The configured one. It is remembered, because finding an agent's login takes a process start. */
  current(): Promise<Normalizer>;
  /** Looks again, for this name or the configured one. */
  find(name: NormalizerName | null): Promise<Normalizer>;
  forget(): void;
}

const RECHECK_MS = 5 * 60_000;

export const secretName = (provider: Provider): string => `${provider}ApiKey`;

export function editorNormalizers(secrets: vscode.SecretStorage): Normalizers {
  let remembered: { normalizer: Promise<Normalizer>; at: number } | null = null;

  async function find(name: NormalizerName | null): Promise<Normalizer> {
    const { env } = process;
    const [anthropic, openai, installed] = await Promise.all([
      secrets.get(secretName('anthropic')),
      secrets.get(secretName('openai')),
      findAgents(env),
    ]);
    const keys = findKeys({ env, stored: { anthropic, openai } });
    const agents = inOrderOfPreference(installed, chosenAgent());
    return chooseNormalizer(settingsFor(name), { keys, env, agents, editorModel });
  }

  async function current(): Promise<Normalizer> {
    remembered ??= { normalizer: find(null), at: Date.now() };
    const used = remembered;
    const normalizer = await used.normalizer;
    // The user may have logged in since. This prompt does not wait to find out.
    if (normalizer.problem) remembered = null;
    else if (Date.now() - used.at > RECHECK_MS) {
      used.at = Date.now();
      find(null).then((found) => Object.assign(used, { normalizer: Promise.resolve(found) }), logError);
    }
    return normalizer;
  }

  return {
    current,
    find,
    forget() {
      remembered = null;
    },
  };
}

/** The model and the endpoint belong to the configured normalizer: another one's key must not go there. */
function settingsFor(name: NormalizerName | null): NormalizerSettings {
  if (!vscode.workspace.isTrusted) return { name: 'heuristic' };
  const configured = normalizerSettings();
  return name === null || name === configured.name ? configured : { name };
}
