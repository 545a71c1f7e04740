// Compiling is a third of a short run, so V8's compiled code is kept between runs. Node's own cache begins with
// Node 22, and leaves out every function that the top of a file does not call.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { DAY_MS } from '../text/time';
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from './private-files';

const KEPT_MS = 30 * DAY_MS;
const DIGEST_BYTES = 20;

interface Loaded {
  source: Buffer;
  script: Script;
  module: { exports: object };
}

/** Runs a built CommonJS file and those beside it that it requires. `cache` is made only if its parent exists. */
export function runWithCompiledCode(folder: string, entry: string, cache: string): void {
  const builtIn = createRequire(join(folder, entry));
  const loaded = new Map<string, Loaded>();
  const pathOf = (name: string): string => join(cache, `${process.version}-${process.arch}-${name}.v8`);
  let isStale = false;

  function load(request: string): object {
    if (!request.startsWith('./')) return builtIn(request);
    const name = request.slice('./'.length);
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const filename = join(folder, name);
    const source = readFileSync(filename);
    const cachedData = compiledFrom(source, pathOf(name));
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
    const [script, module] = [new Script(wrapped, { filename, cachedData }), { exports: {} }];
    isStale ||= script.cachedDataRejected !== false;
    loaded.set(name, { source, script, module });
    script.runInThisContext()(module.exports, load, module, filename, folder);
    return module.exports;
  }

  // Each command has a file of its own, so its first run adds the functions that it calls in all the others.
  function save(): void {
    if (!isStale || !existsSync(dirname(cache))) return;
    try {
      if (!existsSync(cache)) mkdirSync(cache, OWNER_ONLY_FOLDER);
      for (const [name, { source, script }] of loaded) {
        const code = script.createCachedData();
        writeFileSync(pathOf(name), Buffer.concat([digestOf(source, code), code]), { mode: OWNER_ONLY_FILE });
      }
      for (const path of readdirSync(cache).map((name) => join(cache, name))) {
        if (statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path);
      }
    } catch {
      // The next run is as slow as this one, and nothing else is lost.
    }
  }

  process.once('exit', save);
  load(`./${entry}`);
}

/** V8 compares only the length of the source, and crashes on code that is damaged or half written. */
function compiledFrom(source: Buffer, path: string): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    const code = stored.subarray(DIGEST_BYTES);
    return digestOf(source, code).equals(stored.subarray(0, DIGEST_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

const digestOf = (source: Buffer, code: Buffer): Buffer => createHash('sha1').update(source).update(code).digest();
