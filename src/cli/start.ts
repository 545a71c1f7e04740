#!/usr/bin/env node
// Loads prpt's built files with the V8 code that the build saved for them. Compiling is otherwise a third of a
// dry run, and Node 20 has no compile cache. Another version of Node ignores that code and compiles as usual.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const modules = new Map<string, { exports: unknown }>();

/** By the file that holds each one's code. The build fills those files after a sample run. */
export const scripts = new Map<string, Script>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const known = modules.get(name);
  if (known) return known.exports;

  const filename = join(__dirname, name);
  const cache = `${filename}.v8`;
  const source = `(function (require, module, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
  const module = { exports: {} };
  scripts.set(cache, script);
  modules.set(name, module);
  script.runInThisContext()(load, module, __dirname, filename);
  return module.exports;
}

load('./prpt-main.cjs');
