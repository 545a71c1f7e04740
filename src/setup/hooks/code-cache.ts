// Compiling a hook takes a large part of its time, and Node 20 has no compile cache. So each installed copy is
// started by a few lines that keep V8's compiled code beside it.
import { createHash } from 'node:crypto';
import type { HookRole } from '../../agents/hooks/runtime';

const CACHE_SUFFIX = '.v8-cache';
/** The sources and caches, whose names begin with the digest of their bundle. */
export const DIGEST_NAME = /^[\da-f]{16}[-.]/;

export interface CachedHook {
  digest: string;
  starter: string;
  /** In a file of its own, because Node would scan all of it if it stood in the starter. */
  source: { name: string; text: string };
}

/** V8 caches only functions that have run, so the first runs each add theirs. The cache's last byte counts them. */
const LEARNING_RUNS = 12;

/** V8 tells scripts apart by their length alone and does not check the platform, hence the cache's name. */
export function withCodeCache(bundle: string, role: HookRole): CachedHook {
  const digest = createHash('sha256').update(bundle).digest('hex').slice(0, 16);
  const didRealWork = role === 'compress' ? 'module.exports.shortened' : '!process.env.PROMPTPILOT_PROBE';
  const source = {
    name: `${digest}.js`,
    text: `(function (exports, require, module, __filename, __dirname) {${bundle}\n})`,
  };
  const starter = `const fs = require('node:fs');
const cache = __dirname + '/${digest}-' + process.platform + '-' + process.arch + '${CACHE_SUFFIX}';
const source = fs.readFileSync(__dirname + '/${source.name}', 'utf8');
let saved;
try {
  saved = fs.readFileSync(cache);
} catch {}
const script = new (require('node:vm').Script)(source, { cachedData: saved?.subarray(0, -1) });
const runs = script.cachedDataRejected === false ? saved.at(-1) : 0;
if (runs < ${LEARNING_RUNS}) process.once('exit', () => {
  if (!(${didRealWork})) return;
  const draft = cache + process.pid + '${CACHE_SUFFIX}';
  try {
    fs.writeFileSync(draft, Buffer.concat([script.createCachedData(), Buffer.of(runs + 1)]), { mode: 0o600 });
    fs.renameSync(draft, cache);
  } catch {
    // The next run is as slow as this one, and nothing else is lost.
  }
});
script.runInThisContext()(exports, require, module, __filename, __dirname);
`;
  return { digest, starter, source };
}
