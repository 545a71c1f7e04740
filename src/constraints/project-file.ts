// `.promptpilot/constraints.md`: the project's constraints, one bullet each. Anyone may have written it.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { oneLine } from '../text/clip';
import { checkoutsOf } from '../workspace/checkouts';
import { messageOf, unlessMissing } from '../workspace/errors';
import { pathInside } from '../workspace/paths';
import { replaceFile } from '../workspace/replace-file';
import { type Bullet, bulletsOf } from './bullets';
import { canBeChecked } from './check';
import { identityOf, MAX_CONSTRAINT_LENGTH, type Source } from './derive';
import type { Constraint } from './record';
import { constraintOfLine, lineOf } from './spelled-out';

export const PROJECT_FILE = '.promptpilot/constraints.md';

export interface ProjectConstraints {
  constraints: Constraint[];
  /** Changes when a constraint does, and not with line endings or comments. Null when there is none. */
  digest: string | null;
  /** One sentence for each line that was not understood, or for a file that cannot be read. */
  problems: string[];
}

interface Saved {
  lines: string[];
  lineEnd: string;
  hasMark: boolean;
  /** False if writing it back as UTF-8 would damage it. */
  isIntact: boolean;
}

const MAX_BYTES = 64 * 1024;
const MAX_CONSTRAINTS = 100;
const MAX_BAN_LENGTH = 200;
const MAX_PROBLEMS = 10;
const NEW_FILE: Saved = { lines: ['# Constraints', '', ''], lineEnd: '\n', hasMark: false, isIntact: true };

/** Never throws: a file that cannot be read gives a problem and no constraints. */
export async function readProjectFile(root: string): Promise<ProjectConstraints> {
  try {
    const { listed, problems } = parse((await load(root))?.lines ?? [], root);
    const constraints = [...new Map(listed.map(({ constraint }) => [constraint.id, constraint])).values()];
    const texts = JSON.stringify(constraints.map(lineOf));
    const digest = constraints.length > 0 ? createHash('sha256').update(texts).digest('hex') : null;
    return { constraints, digest, problems };
  } catch (error) {
    return { constraints: [], digest: null, problems: [`${PROJECT_FILE} was not read. ${messageOf(error)}`] };
  }
}

/** The file's bans in our words, for a file whose text the user has not accepted. */
export function bansOnly(constraints: Constraint[]): Constraint[] {
  return constraints.filter(canBeChecked).map((each) => ({ ...each, text: banOf(each) }));
}

function banOf({ forbids, allows, isReadOnly }: Constraint): string {
  const listed = (verb: string, items: string[] = []): string | false =>
    items.length > 0 && `${verb} ${oneLine(items.map((item) => JSON.stringify(item)).join(', '), MAX_BAN_LENGTH)}`;
  const parts = [
    isReadOnly && 'forbids any change',
    listed('forbids changing', forbids.paths),
    listed(forbids.paths.length > 0 || isReadOnly ? 'except' : 'allows changes only to', allows.paths),
    listed('forbids reading', forbids.reads),
    listed('forbids committing', forbids.commits),
    listed('forbids running', forbids.commands),
  ];
  return `${PROJECT_FILE} ${parts.filter(Boolean).join(', ')}`;
}

/** These three return the file as it then is, or throw the reason. The caller holds a lock against other writers. */
export function appendToProjectFile(root: string, text: string): Promise<ProjectConstraints> {
  return change(root, (lines) => {
    const words = checkedText(text);
    const { listed } = parse(lines, root);
    const rule = constraintOfLine(words, sourceAt(root));
    const same = listed.find(({ constraint }) => identityOf(constraint.text) === identityOf(rule.text));
    if (same && rule.text === words) return lines;
    if (same) return replaceBullets(lines, root, same.constraint.id, ({ mark }) => [mark + words]);
    const mark = /^[-*+•] /.exec(listed.at(-1)?.bullet.mark ?? '')?.[0] ?? '- ';
    const added = [...(lines.at(-1) === '' ? lines.slice(0, -1) : lines), mark + words, ''];
    if (listed.length >= MAX_CONSTRAINTS)
      throw new Error(`${PROJECT_FILE} is at its limit of ${MAX_CONSTRAINTS} constraints.`);
    const after = parse(added, root);
    if (after.listed.length > listed.length) return added;
    throw new Error(after.problems.at(-1));
  });
}

export function editInProjectFile(root: string, id: string, text: string): Promise<ProjectConstraints> {
  return change(root, (lines) => replaceBullets(lines, root, id, ({ mark }) => [mark + checkedText(text)]));
}

export function removeFromProjectFile(root: string, id: string): Promise<ProjectConstraints> {
  return change(root, (lines) => replaceBullets(lines, root, id, () => []));
}

function replaceBullets(lines: string[], root: string, id: string, replacement: (old: Bullet) => string[]): string[] {
  const found = parse(lines, root).listed.filter(({ constraint }) => constraint.id === id);
  if (found.length === 0) throw new Error(`That constraint is no longer in ${PROJECT_FILE}.`);
  return found.reduceRight(
    (result, { bullet }) => result.toSpliced(bullet.start, bullet.end - bullet.start, ...replacement(bullet)),
    lines,
  );
}

function checkedText(text: string): string {
  const line = oneLine(text.replace(/\n\s*[-*•] /g, ', ').replace(':,', ':'));
  if (line === '') throw new Error('A constraint cannot be empty.');
  if (/<!--|^~~|:$/.test(line))
    throw new Error('Write the constraint as a plain sentence, without <!-- or a last colon.');
  if (line.length > MAX_CONSTRAINT_LENGTH)
    throw new Error(`A constraint can have at most ${MAX_CONSTRAINT_LENGTH} characters.`);
  return line;
}

function parse(
  lines: string[],
  root: string,
): { listed: { bullet: Bullet; constraint: Constraint }[]; problems: string[] } {
  const { bullets, strays, unclosed } = bulletsOf(lines);
  const faults = strays.map((line) => ({ line, fault: 'is not a bullet. Start it with "- ", or put it in <!-- -->' }));
  if (unclosed !== null) faults.push({ line: unclosed, fault: 'opens a comment or a code block that is never closed' });
  const listed: { bullet: Bullet; constraint: Constraint }[] = [];
  for (const bullet of bullets) {
    // A bullet that ends in a colon only introduces those under it, and one that is struck out no longer holds.
    if (/^~~.*~~$|^$|:$/.test(bullet.text)) continue;
    const fault = faultOf(bullet, listed.length);
    if (fault) faults.push({ line: bullet.start, fault });
    else listed.push({ bullet, constraint: constraintOf(bullet, root) });
  }
  const problems = faults
    .sort((first, second) => first.line - second.line)
    .map(({ line, fault }) => `Line ${line + 1} of ${PROJECT_FILE} ("${oneLine(lines[line] ?? '', 40)}") ${fault}.`);
  const more = problems.length - MAX_PROBLEMS;
  return {
    listed,
    problems: more > 0 ? [...problems.slice(0, MAX_PROBLEMS), `${more} more lines were not understood.`] : problems,
  };
}

function faultOf({ text }: Bullet, listed: number): string | null {
  if (/[\ufffd\0]/.test(text)) return 'is not UTF-8 text. Save the file as UTF-8';
  if (text.length > MAX_CONSTRAINT_LENGTH) return `is longer than ${MAX_CONSTRAINT_LENGTH} characters`;
  return listed < MAX_CONSTRAINTS ? null : `is past the limit of ${MAX_CONSTRAINTS} constraints`;
}

/** Under "Never touch:", the bullet "vendor/" means nothing alone. */
function constraintOf({ text, under }: Bullet, root: string): Constraint {
  const from = (words: string): Constraint => constraintOfLine(words, sourceAt(root));
  const alone = from(text);
  const lead = under?.replace(/:$/, '');
  if (!lead || canBeChecked(alone) || /^(?:never|always|do not|don['’]?t|no)\b/i.test(text)) return alone;
  const together = from(`${lead}: ${text}`);
  // Each bullet under "Only touch" would forbid what the others allow.
  if (together.allows.paths.length > 0 && together.forbids.paths.length === 0)
    return { ...together, allows: alone.allows };
  return canBeChecked(together) || /^(?:never|always|do not|don['’]?ts?|avoid)\b/i.test(lead) ? together : alone;
}

function sourceAt(root: string): Source {
  return { origin: 'project', lasts: 'project', confirmed: true, turnId: null, folder: '', root };
}

async function change(root: string, edit: (lines: string[]) => string[]): Promise<ProjectConstraints> {
  const { lines, lineEnd, hasMark, isIntact } = (await load(root)) ?? NEW_FILE;
  if (!isIntact) throw new Error(`${PROJECT_FILE} is not UTF-8 text. Save it as UTF-8 first.`);
  const text = (hasMark ? '\ufeff' : '') + edit(lines).join(lineEnd);
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`${PROJECT_FILE} would be over ${MAX_BYTES / 1024} KB.`);
  const path = join(holderOf(root), PROJECT_FILE);
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, text);
  return readProjectFile(root);
}

/** The checkout whose file counts at `root`. A worktree lacks one that is not committed, and then uses the main one's. */
export function holderOf(root: string): string {
  const main = checkoutsOf(root)[0]?.folder ?? root;
  return !existsSync(join(root, PROJECT_FILE)) && existsSync(join(main, PROJECT_FILE)) ? main : root;
}

async function load(checkout: string): Promise<Saved | null> {
  const root = holderOf(checkout);
  const path = join(root, PROJECT_FILE);
  for (const each of [dirname(path), path]) {
    if (!(await unlessMissing(lstat(each)))) return null;
    const real = await unlessMissing(realpath(each));
    const inside = real && pathInside(await realpath(root), real);
    if (!inside || /^\.git(?:\/|$)/i.test(inside))
      throw new Error("It is a link that leads out of the project's files.");
  }
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error('It is not a file.');
  if (stats.size > MAX_BYTES) throw new Error(`It is over the limit of ${MAX_BYTES / 1024} KB.`);
  const bytes = await readFile(path);
  // Windows PowerShell's `>` and Notepad's "Unicode" write UTF-16.
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  return {
    lines: text.replace(/^\ufeff/, '').split(/\r\n|[\r\n]/),
    lineEnd: /\r\n|[\r\n]/.exec(text)?.[0] ?? '\n',
    hasMark: text.startsWith('\ufeff'),
    isIntact: encoding !== undefined || isUtf8(bytes),
  };
}
