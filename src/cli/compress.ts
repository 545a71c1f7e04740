import { buffer } from 'node:stream/consumers';
import { compress } from '../compress/compress';
import { isSwitchedOn } from '../workspace/state-folder';
import { progress } from './output';

export async function compressInput({ command, exitCode }: { command: string; exitCode?: number }): Promise<void> {
  const raw = await buffer(process.stdin);
  const { text, changed, reason } = isSwitchedOn(process.env.PROMPTPILOT_COMPRESS_DISABLE)
    ? { text: '', changed: false, reason: 'switched-off' }
    : compress({ command, exitCode: exitCode ?? null, output: raw.toString() });
  // The bytes themselves, because decoding would alter any that are not UTF-8.
  const shorter = changed && Buffer.byteLength(text) < raw.length;
  process.stdout.write(shorter ? text : raw);
  if (!changed) progress(`Left as it is: ${reason}`, 'dim');
}
