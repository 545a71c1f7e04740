import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { escapeSkills } from '../../text/inert';
import type { Profile } from '../profile';
import { COMPACTION_TOKENS } from '../rollover-in-place';
import { codexDialect } from './hooks/dialect';

const PACKAGE = '@openai/codex';
const SYSTEM = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux';

export const codexProfile: Profile = {
  name: 'Codex',
  aliases: [],
  install: {
    oldest: '0.155.1',
    npm: PACKAGE,
    winget: 'OpenAI.Codex',
    scoop: 'codex',
    ownFolders: [],
    extension: { id: 'openai.chatgpt', programs: `bin/${SYSTEM}-${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}` },
    nativeFolders,
  },
  loginCommand: 'codex login',
  commandVariable: 'CODEX_THREAD_ID',
  escapeQuoted,
  bytesPerToken: 4.1,
  firstRequestTokens: 24_000,
  prefersSmallThreads: true,
  rolloverByHand: `set model_auto_compact_token_limit = ${COMPACTION_TOKENS} in config.toml`,
  hooks: codexDialect,
};

function nativeFolders(script: string): string[] {
  if (basename(script) !== 'codex.js') return [];
  const manifest = createRequire(script).resolve(`${PACKAGE}-${process.platform}-${process.arch}/package.json`);
  const vendor = join(dirname(manifest), 'vendor');
  return readdirSync(vendor).map((target) => join(vendor, target, 'bin'));
}

/** Codex would run the skill of a `$name`, and only Codex knows which names those are. */
function escapeQuoted(text: string): string {
  const escaped = escapeSkills(text);
  return escaped === text ? text : `${escaped}\n(The U+2060 after a dollar sign above is not in the original.)`;
}
