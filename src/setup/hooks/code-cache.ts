// Compiling the hook takes a quarter of its own time, and Node 20 has no compile cache. So the installed copy is
// wrapped in a few lines that keep V8's compiled code beside it.
import { createHash } from 'node:crypto';

export const CACHE_SUFFIX = '.v8-cache';

/**
 * V8 caches only functions that have run, so the cache is written after a run that shortened something. It tells
 * scripts apart by their length alone, hence the digest in the name.
 */
export function withCodeCache(bundle: string): string {
  const digest = createHash('sha256').update(bundle).digest('hex').slice(0, 16);
  return `const fs = require('node:fs');
const cache = __dirname + '/${digest}${CACHE_SUFFIX}';
const source = ${JSON.stringify(`(function (require, module) {${bundle}\n})`)};
const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
const script = new (require('node:vm').Script)(source, { cachedData });
script.runInThisContext()(require, module);
if (module.exports.shortened && (!cachedData || script.cachedDataRejected)) {
  const draft = cache + process.pid + '${CACHE_SUFFIX}';
  try {
    fs.writeFileSync(draft, script.createCachedData(), { mode: 0o600 });
    fs.renameSync(draft, cache);
  } catch {
    // The next run is as slow as this one, and nothing else is lost.
  }
}
`;
}
