import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inOrderOfPreference } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { findKeys } from '../models/keys';
import type { NormalizerName } from '../routing/decision';
import { chooseNormalizer, type Normalizer } from '../routing/normalizer';
import { projectRoot } from '../workspace/state-folder';
import { warn } from './output';
import { chosenAgent, type FolderOptions, type ToolOptions, workingFolder } from './workspace';

export interface NormalizerOptions extends FolderOptions, ToolOptions {
  normalizer: NormalizerName;
  model?: string;
  baseUrl?: string;
  timeout?: number;
}

export async function normalizerFor(options: NormalizerOptions): Promise<Normalizer> {
  const { env } = process;
  const { normalizer: name, model, baseUrl, timeout: timeoutSeconds } = options;
  const cwd = workingFolder(options);
  const dotenvFolder = existsSync(join(cwd, '.env')) ? cwd : projectRoot(cwd, env);
  const agents = inOrderOfPreference(await findAgents(env), chosenAgent(options));
  return chooseNormalizer(
    { name, model, baseUrl, timeoutSeconds },
    { keys: findKeys({ env, dotenvFolder, warn }), env, agents },
  );
}
