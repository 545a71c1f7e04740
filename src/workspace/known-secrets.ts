// A value that was masked once stays masked, also where it comes without its label. A project keeps a salted digest of
// each such value, and never the value. The hook loads this file.
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type KnownSecrets, maskRecord } from './secrets';
import { makePrivateFolder, OWNER_ONLY_FILE } from './state-folder';

interface Digest {
  length: number;
  /** 16 bits of a rolling hash, which spare nearly every place in a text the slow digest. */
  sieve: number;
  salt: string;
  digest: string;
}

const FILE = 'masked.v1.txt';
const ROW = /^(\d+) (\d+) (\w+) ([\w-]{22})$/gm;
const MAX_KNOWN = 1000;
const MAX_LENGTH = 4096;
const BASE = 0x9e3779b1;
const IN_A_WORD = /[a-z\d]/i;

/** For each state folder: the digests by length and sieve, and the size of the file that they were read from. */
const loaded = new Map<string, { size: number; byLength: Map<number, Map<number, Digest[]>> }>();

/** The one mask for whatever is stored or sent on. */
export function maskStored<Value>(stateFolder: string, record: Value): Value {
  return maskRecord(record, knownSecrets(stateFolder));
}

export function knownSecrets(stateFolder: string): KnownSecrets {
  let byLength = load(stateFolder);
  return {
    find: (text) => find(byLength, text),
    learn(secret) {
      if (secret.length > MAX_LENGTH || find(byLength, secret).includes(secret)) return;
      const salt = crypto().randomBytes(8).toString('hex');
      const sieve = (prefixHashes(secret).at(-1) ?? 0) >>> 16;
      const row = `\n${secret.length} ${sieve} ${salt} ${digestOf(salt, secret)}\n`;
      try {
        appendFileSync(join(makePrivateFolder(stateFolder), FILE), row, { mode: OWNER_ONLY_FILE });
      } catch {
        // Where this cannot be written, nothing else is stored either, and the store says so.
      }
      byLength = load(stateFolder);
    },
  };
}

function load(stateFolder: string): Map<number, Map<number, Digest[]>> {
  const path = join(stateFolder, FILE);
  const byLength = new Map<number, Map<number, Digest[]>>();
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const known = loaded.get(stateFolder);
    if (size === 0 || known?.size === size) return size === 0 ? byLength : (known?.byLength ?? byLength);
    for (const [, length, sieve, salt = '', digest = ''] of [...readFileSync(path, 'utf8').matchAll(ROW)].slice(
      -MAX_KNOWN,
    )) {
      const each = { length: Number(length), sieve: Number(sieve), salt, digest };
      const bySieve = byLength.get(each.length) ?? new Map<number, Digest[]>();
      byLength.set(each.length, bySieve.set(each.sieve, [...(bySieve.get(each.sieve) ?? []), each]));
    }
    loaded.set(stateFolder, { size, byLength });
  } catch {
    // Secrets with a label are still masked.
  }
  return byLength;
}

/** The known values that stand in a text, wherever one does not start inside a word. */
function find(byLength: Map<number, Map<number, Digest[]>>, text: string): string[] {
  if (byLength.size === 0) return [];
  const hashes = prefixHashes(text);
  const starts: number[] = [];
  for (let at = 0; at < text.length; at++) {
    if (!IN_A_WORD.test(text.charAt(at - 1)) || !IN_A_WORD.test(text.charAt(at))) starts.push(at);
  }
  const tried = new Map<string, boolean>();
  for (const [length, bySieve] of byLength) {
    let shift = 1;
    for (let count = 0; count < length; count++) shift = Math.imul(shift, BASE);
    for (const at of starts) {
      if (at + length > text.length) break;
      const digests = bySieve.get(((hashes[at + length] ?? 0) - Math.imul(hashes[at] ?? 0, shift)) >>> 16);
      const value = digests && text.slice(at, at + length);
      if (!digests || !value || tried.has(value)) continue;
      tried.set(
        value,
        digests.some(({ salt, digest }) => digestOf(salt, value) === digest),
      );
    }
  }
  return [...tried].flatMap(([value, isKnown]) => (isKnown ? value : []));
}

function prefixHashes(text: string): Int32Array {
  const hashes = new Int32Array(text.length + 1);
  for (let at = 0; at < text.length; at++) hashes[at + 1] = Math.imul((hashes[at] ?? 0) + text.charCodeAt(at), BASE);
  return hashes;
}

function digestOf(salt: string, value: string): string {
  return crypto()
    .createHash('sha256')
    .update(salt + value)
    .digest('base64url')
    .slice(0, 22);
}

/** Loading it takes the hook milliseconds, and most text has no need of it. */
function crypto(): typeof import('node:crypto') {
  return createRequire(process.execPath)('node:crypto');
}
