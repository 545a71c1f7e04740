import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { brokenBy } from '../../src/constraints/check';
import {
  appendToProjectFile,
  editInProjectFile,
  PROJECT_FILE,
  readProjectFile,
  removeFromProjectFile,
} from '../../src/constraints/project-file';
import { createSandbox } from '../support/sandbox';

const RULES = ['Never edit package.json', 'Keep the café menu short'];
const CLEAN = `# Constraints\n\n- ${RULES[0]}\n- ${RULES[1]}\n`;
const utf16 = () => Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le');

const SAVED_AS = {
  'a byte order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'CR alone': CLEAN.replaceAll('\n', '\r'),
  'UTF-16': utf16(),
  'big-endian UTF-16': utf16().swap16(),
  'stars and no last line end': `* ${RULES[0]}\n+ ${RULES[1]}`,
  numbers: `1. ${RULES[0]}\n2) ${RULES[1]}\n`,
  'checkboxes, tabs and trailing spaces': `- [ ] ${RULES[0]}  \n\n-\t[x] ${RULES[1]}\t\n-\n`,
  "a word processor's bullets": `•\u00a0${RULES[0]}\n– ${RULES[1]}\n`,
  'a wrapped line': `- ${RULES[0]}\n- Keep the café\n  menu short\n`,
  'comments, code and a struck rule': `---\ntitle: x\n---\n<!--\n- Never push\n-->\n\`\`\`\n- a\n\`\`\`\n${CLEAN}- ~~Never push~~\n`,
};

describe('the project file', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ git: false });
  });
  afterEach(() => box.remove());

  const read = (content) => {
    box.write({ [PROJECT_FILE]: content });
    return readProjectFile(box.project);
  };
  const saved = (encoding: BufferEncoding = 'utf8') => readFileSync(join(box.project, PROJECT_FILE), encoding);
  const texts = ({ constraints }) => constraints.map(({ text }) => text);

  it('may be missing', async () => {
    assert.deepEqual(await readProjectFile(box.project), { constraints: [], digest: null, problems: [] });
  });

  it('gives records, and a digest that changes with them', async () => {
    const file = await read(CLEAN);
    assert.deepEqual([texts(file), file.constraints[0].forbids.paths, file.problems], [RULES, ['package.json'], []]);
    assert.notEqual((await read(`${CLEAN}- Never push\n`)).digest, file.digest);
  });

  for (const [name, content] of Object.entries(SAVED_AS)) {
    it(`reads the same with ${name}`, async () => assert.deepEqual(await read(content), await read(CLEAN)));
  }

  it('reads a bullet with the line that it is listed under', async () => {
    const file = await read('## Never touch\n- vendor/\n\n## Style\n- Use tabs\n- Never run:\n  - `make deploy`\n');
    assert.deepEqual(texts(file), ['Never touch: vendor/', 'Use tabs', 'Never run: `make deploy`']);
    assert.deepEqual(file.constraints[2].forbids.commands, ['make deploy']);
    const only = await read('Only touch:\n- src/\n- docs/\n');
    assert.deepEqual(brokenBy(['src/a.ts', 'docs/a.md'], only.constraints), []);
  });

  it('names each line that it cannot understand, and keeps the others', async () => {
    const file = await read(`- ${RULES[0]}\nNever push\n- ${'x'.repeat(1001)}\n<!-- old\n- Never commit\n`);
    assert.deepEqual(texts(file), [RULES[0]]);
    assert.equal(file.problems.length, 3);
    assert.match(file.problems[0], /^Line 2 of \.promptpilot\/constraints\.md \("Never push"\) is not a bullet/);
    assert.match(file.problems[1], /^Line 3 .* longer than 1000/);
    assert.match(file.problems[2], /^Line 4 .* never closed/);
  });

  it('names a line in another encoding, and does not write over it', async () => {
    const file = await read(Buffer.from(CLEAN, 'latin1'));
    assert.deepEqual(texts(file), [RULES[0]]);
    assert.match(file.problems[0], /^Line 4 .* not UTF-8/);
    await assert.rejects(appendToProjectFile(box.project, 'Never push'), /not UTF-8/);
    assert.equal(saved('latin1'), CLEAN);
  });

  it('has limits', async () => {
    assert.match((await read('- Never push\n'.repeat(6000))).problems[0], /over the limit of 64 KB/);
    const many = await read(Array.from({ length: 500 }, (_, at) => `- Never edit f${at}.ts\n`).join(''));
    assert.deepEqual([many.constraints.length, many.problems.length], [100, 11]);
    await assert.rejects(appendToProjectFile(box.project, 'Never push'), /limit of 100/);
  });

  it('is neither read nor written through a link out of the project', async () => {
    box.write({ 'notes.md': CLEAN }, box.home);
    mkdirSync(join(box.project, '.promptpilot'));
    symlinkSync(join(box.home, 'notes.md'), join(box.project, PROJECT_FILE));
    const file = await readProjectFile(box.project);
    assert.deepEqual(file.constraints, []);
    assert.match(file.problems[0], /leads out of the project/);
    await assert.rejects(appendToProjectFile(box.project, 'Never push'), /leads out/);
  });

  it('is created by the first constraint, which is added once', async () => {
    await appendToProjectFile(box.project, 'Never push');
    await appendToProjectFile(box.project, 'never push.');
    assert.equal(saved(), '# Constraints\n\n- Never push\n');
  });

  it('is changed one bullet at a time', async () => {
    const { constraints } = await read('\ufeff<!-- ours -->\r\n* Never push\r\n* Use\r\n  tabs');
    await appendToProjectFile(box.project, 'Be brief');
    await editInProjectFile(box.project, constraints[0].id, 'Never commit');
    await removeFromProjectFile(box.project, constraints[1].id);
    assert.equal(saved(), '\ufeff<!-- ours -->\r\n* Never commit\r\n* Be brief\r\n');
    await assert.rejects(removeFromProjectFile(box.project, constraints[1].id), /no longer in/);
  });

  it('refuses an edit that would hide other constraints', async () => {
    const { constraints } = await read(CLEAN);
    await assert.rejects(editInProjectFile(box.project, constraints[0].id, 'Never write <!-- in a page'));
    assert.equal(saved(), CLEAN);
  });
});
