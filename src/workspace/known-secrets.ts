// A value that was masked once stays masked, also where it comes without its label. A project keeps a salted digest of
// each such value, and never the value.
import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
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

/** For each state folder, with the size of the file that they were read from. */
const loaded = new Map<string, { size: number; digests: Digest[] }>();

/** The one mask for whatever is stored or sent on. */
export function maskStored<Value>(stateFolder: string, record: Value): Value {
  return maskRecord(record, knownSecrets(stateFolder));
}

export function knownSecrets(stateFolder: string): KnownSecrets {
  let digests = load(stateFolder);
  return {
    find: (text) => find(digests, text),
    learn(secret) {
      if (secret.length > MAX_LENGTH || find(digests, secret).includes(secret)) return;
      const salt = randomBytes(8).toString('hex');
      const sieve = (prefixHashes(secret).at(-1) ?? 0) >>> 16;
      const row = `\n${secret.length} ${sieve} ${salt} ${digestOf(salt, secret)}\n`;
      try {
        appendFileSync(join(makePrivateFolder(stateFolder), FILE), row, { mode: OWNER_ONLY_FILE });
      } catch {
        // Where this cannot be written, nothing else is stored either, and the store says so.
      }
      digests = load(stateFolder);
    },
  };
}

/** The same, and those of `text`, for a caller that must store nothing. */
export function secretsWith(stateFolder: string, text: string): KnownSecrets {
  const [stored, own] = [knownSecrets(stateFolder), new Set<string>()];
  const known = { find: (each: string) => [...stored.find(each), ...own], learn: (secret: string) => own.add(secret) };
  maskRecord(text, { ...known, find: () => [] });
  return known;
}

function load(stateFolder: string): Digest[] {
  const path = join(stateFolder, FILE);
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size === 0) return [];
    if (loaded.get(stateFolder)?.size !== size) {
      const rows = [...readFileSync(path, 'utf8').matchAll(ROW)].slice(-MAX_KNOWN);
      const digests = rows.map(([, length, sieve, salt = '', digest = '']) => ({
        length: Number(length),
        sieve: Number(sieve),
        salt,
        digest,
      }));
      loaded.set(stateFolder, { size, digests });
    }
  } catch {
    // Secrets with a label are still masked.
  }
  return loaded.get(stateFolder)?.digests ?? [];
}

/** The known values that stand in a text, wherever one does not start inside a word. */
function find(all: Digest[], text: string): string[] {
  const digests = all.filter(({ length }) => length <= text.length);
  if (digests.length === 0) return [];
  const hashes = prefixHashes(text);
  const starts: number[] = [];
  for (let at = 0; at < text.length; at++) {
    if (!isInWord(text.charCodeAt(at - 1)) || !isInWord(text.charCodeAt(at))) starts.push(at);
  }
  const sieves = sievesOf(all);
  const tried = new Map<string, boolean>();
  for (const length of new Set(digests.map((each) => each.length))) {
    let shift = 1;
    for (let count = 0; count < length; count++) shift = Math.imul(shift, BASE);
    for (const at of starts) {
      if (at + length > text.length) break;
      const sieve = ((hashes[at + length] ?? 0) - Math.imul(hashes[at] ?? 0, shift)) >>> 16;
      const value = sieves[sieve] ? text.slice(at, at + length) : null;
      if (value === null || tried.has(value)) continue;
      const alike = digests.filter((each) => each.sieve === sieve && each.length === length);
      tried.set(
        value,
        alike.some(({ salt, digest }) => digestOf(salt, value) === digest),
      );
    }
  }
  return [...tried].flatMap(([value, isKnown]) => (isKnown ? value : []));
}

const tables = new WeakMap<Digest[], Uint8Array>();

function sievesOf(digests: Digest[]): Uint8Array {
  const known = tables.get(digests);
  if (known) return known;
  const table = new Uint8Array(2 ** 16);
  for (const { sieve } of digests) table[sieve] = 1;
  tables.set(digests, table);
  return table;
}

/** An ASCII letter or digit. */
function isInWord(code: number): boolean {
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
}

function prefixHashes(text: string): Int32Array {
  const hashes = new Int32Array(text.length + 1);
  for (let at = 0; at < text.length; at++) hashes[at + 1] = Math.imul((hashes[at] ?? 0) + text.charCodeAt(at), BASE);
  return hashes;
}

function digestOf(salt: string, value: string): string {
  return createHash('sha256')
    .update(salt + value)
    .digest('base64url')
    .slice(0, 22);
}
