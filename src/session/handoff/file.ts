import { createHash } from 'node:crypto';
import { constants, copyFile, lstat, mkdir, readFile, stat } from 'node:fs/promises';
import { dirname, format, parse } from 'node:path';
import { hasCode, messageOf, unlessMissing } from '../../workspace/errors';
import { replaceFile } from '../../workspace/replace-file';
import type { Handoff } from './content';
import { formatHandoff } from './format';
import { type ParsedHandoff, parseHandoff } from './parse';

const MAX_MEGABYTES = 2;
const MAX_HANDOFF_BYTES = MAX_MEGABYTES * 1024 * 1024;

export async function readHandoffFile(path: string): Promise<ParsedHandoff> {
  const parsed = parseHandoff(await readText(path));
  if ('problem' in parsed) throw new Error(`${path} ${parsed.problem}.`);
  return parsed;
}

async function readText(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_HANDOFF_BYTES) throw new Error(`a handoff can be at most ${MAX_MEGABYTES} MB. Shorten it`);
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    let cause = messageOf(error);
    if (hasCode(error, 'ENOENT')) cause = 'there is no such file. A checkpoint writes one';
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) cause = 'it is not UTF-8 text. Save it as UTF-8';
    throw new Error(`Cannot read ${path}: ${cause}.`, { cause: error });
  }
}

/** Whatever is at `path` is first copied beside it, unless its digest is `replaceable` or nothing would change. */
export async function writeHandoffFile(
  path: string,
  handoff: Handoff,
  replaceable: string | null,
): Promise<{ digest: string; keptCopy: string | null }> {
  const text = formatHandoff(handoff);
  const digest = digestOf(text);
  try {
    const keptCopy = (await needsCopy(path, [digest, replaceable])) ? await keepCopy(path) : null;
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, text);
    return { digest, keptCopy };
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${messageOf(error)}. The session is as it was.`, { cause: error });
  }
}

async function needsCopy(path: string, ownDigests: (string | null)[]): Promise<boolean> {
  const stats = await unlessMissing(lstat(path));
  if (!stats) return false;
  // A repository can ship a link of this name that points at any file of the user's.
  if (stats.isSymbolicLink()) throw new Error('it is a symbolic link. Remove it, or choose another file');
  if (!stats.isFile()) throw new Error('it is not a file');
  return stats.size > MAX_HANDOFF_BYTES || !ownDigests.includes(digestOf(await readFile(path)));
}

async function keepCopy(path: string): Promise<string> {
  const { dir, name, ext } = parse(path);
  for (let number = 1; ; number++) {
    const copy = format({ dir, name: `${name}.kept-${number}`, ext });
    try {
      await copyFile(path, copy, constants.COPYFILE_EXCL);
      return copy;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

function digestOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
