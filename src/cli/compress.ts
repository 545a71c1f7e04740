import { buffer } from 'node:stream/consumers';
import { isExcluded } from '../compress/command/exclude';
import { compress } from '../compress/compress';
import { settingsOrCautious } from '../workspace/shared-settings';
import { isSwitchedOn, stateFolder } from '../workspace/state-folder';
import { progress } from './output';

export async function compressInput({ command, exitCode }: { command: string; exitCode?: number }): Promise<void> {
  const raw = await buffer(process.stdin);
  const refusal = reasonToLeave(command);
  const { text, changed, reason } = refusal
    ? { text: '', changed: false, reason: refusal }
    : compress({ command, exitCode: exitCode ?? null, output: raw.toString() });
  // The bytes themselves, because decoding would alter any that are not UTF-8.
  const shorter = changed && Buffer.byteLength(text) < raw.length;
  process.stdout.write(shorter ? text : raw);
  if (!changed) progress(`Left as it is: ${reason}`, 'dim');
}

function reasonToLeave(command: string): string | null {
  const { env } = process;
  if (isSwitchedOn(env.PROMPTPILOT_COMPRESS_DISABLE)) return 'switched-off';
  const { compressExclude } = settingsOrCautious(stateFolder(process.cwd(), env), env, progress);
  return isExcluded(command, compressExclude) ? 'excluded' : null;
}
