// A project's own scripts, which say best what its checks are.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';

export type CheckKind = 'tests' | 'types' | 'lint' | 'build';

const KIND_BY_NAME: [RegExp, CheckKind][] = [
  [/^(?:tests?|spec|e2e|check|verify|validate)$/, 'tests'],
  [/^(?:type-?checks?|check-?types|types|tsc|mypy)$/, 'types'],
  [/^lint$/, 'lint'],
  [/^(?:build|compile|all)$/, 'build'],
];
const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

/** What a script or a make target is for, by its name: `test`, `lint:css`, `test-unit`. */
export function kindByName(name: string): CheckKind | null {
  if (/[:_-](?:fix|watch|update|clean|write)\b/.test(name)) return null;
  const names = [name, name.split(/[:_-]/)[0] ?? ''];
  return names.flatMap((each) => KIND_BY_NAME.find(([pattern]) => pattern.test(each))?.[1] ?? [])[0] ?? null;
}

/** A verdict asks for each of a turn's commands, and parsing takes longer than reading. */
let latest = { text: '', scripts: new Map<string, string>() };

/** A manifest that is missing or unreadable has none. */
export function scriptsIn(folder: string): ReadonlyMap<string, string> {
  try {
    const text = readFileSync(join(folder, 'package.json'), 'utf8').replace(/^\uFEFF/, '');
    if (text === latest.text) return latest.scripts;
    const entries = Object.entries(parse(text).scripts).map(([name, body]) => [name, `${body}`.trim()] as const);
    latest = { text, scripts: new Map(entries.filter(([, body]) => !/^$|no test specified/.test(body))) };
    return latest.scripts;
  } catch {
    return new Map();
  }
}

export function packageManagerIn(folder: string): string {
  return Object.entries(LOCKFILES).find(([name]) => existsSync(join(folder, name)))?.[1] ?? 'npm';
}
