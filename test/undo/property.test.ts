// Every write puts a word of its own into the files, so the words that are there say whose work has survived.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { readTurn } from '../../src/turn/turn-store';
import { NothingToMove } from '../../src/undo/move';
import { createUndoProject, numbered } from './stand-in';

const NAMES = ['a.txt', 'b.txt', '.env'];
const TRACKED = NAMES.slice(0, 2);
const LINES = 12;

const place = { file: fc.constantFrom(...NAMES), line: fc.integer({ min: 1, max: LINES }), replaces: fc.boolean() };
const turn = fc.constantFrom(0, 1);
const byOthers = fc.record({ kind: fc.constantFrom('save', 'formatter'), ...place });
const during = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constantFrom('edit', 'sed', 'script', 'create'), turn, ...place }) },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constantFrom('save in a sleep', 'save in a script', 'edit in a script'),
      turn,
      ...place,
    }),
  },
  { weight: 2, arbitrary: byOthers },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('pull', 'my pull', 'commit'), turn, ...place }) },
);
const afterwards = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('undo', 'undo', 'redo'), turn, all: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constantFrom('forced undo', 'forced redo'), turn }) },
  { weight: 1, arbitrary: byOthers },
);

describe('undo, whatever else goes on', () => {
  it('never loses a line that the undone turn did not write', async () => {
    const seen = { undone: 0, shared: 0, pulled: 0, forced: 0 };
    const property = fc.asyncProperty(
      fc.array(during, { minLength: 5, maxLength: 12 }),
      fc.array(afterwards, { minLength: 4, maxLength: 8 }),
      async (first, then) => {
        const files = { 'a.txt': numbered(LINES), 'b.txt': numbered(LINES), '.gitignore': '.env\n' };
        const project = createUndoProject({ files });
        try {
          await play(project, first, then, seen);
        } finally {
          project.remove();
        }
      },
    );
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 25),
      numRuns: Number(process.env.RUNS ?? 20),
      endOnFailure: true,
    });
    for (const [name, count] of Object.entries(seen)) assert.ok(count > 0, `No run had a file that was ${name}.`);
  }).timeout(600_000);
});

async function play(project, first, then, seen) {
  const teammate = join(project.root, 'teammate');
  project.write({ '.env': numbered(LINES) });
  project.shell(
    `git clone -q . '${teammate}'; git remote add origin '${teammate}'; git fetch -q; git branch -q -u origin/main`,
  );
  const agents = [await project.startBeside('First'), await project.startBeside('Second')];
  const names = [...NAMES];
  const texts = () => names.map((name) => project.read(name));
  const lines = () =>
    new Set(
      names.flatMap(
        (name) =>
          project
            .read(name)
            ?.match(/.+/g)
            ?.map((line) => `${name}: ${line}`) ?? [],
      ),
    );
  /** The lines that each turn wrote, and those that it took out. */
  const wrote = [new Set(), new Set()];
  const removed = [new Set(), new Set()];
  let count = 0;

  const changed = (text, { line, replaces }, word) =>
    (text ?? '')
      .split(/(?<=\n)/)
      .toSpliced(line - 1, replaces ? 1 : 0, `${word}\n`)
      .join('');
  const sed = ({ file, line, replaces }, word) => `sed -i '${line}${replaces ? 'c' : 'i'} ${word}' ${file}`;
  const save = (event, word) => ({ [event.file]: changed(project.read(event.file), event, word) });

  async function asTurn(index, work) {
    const before = lines();
    await work(agents[index]);
    const after = lines();
    for (const line of after) if (!before.has(line)) wrote[index].add(line);
    for (const line of before) if (!after.has(line)) removed[index].add(line);
  }

  /** It goes through only where git can merge it by itself. */
  function pullCommand(event, word) {
    const file = TRACKED[NAMES.indexOf(event.file) % 2];
    project.shell(`${sed({ ...event, file }, word)}; git commit -qam Theirs`, teammate);
    return 'git pull -q --no-rebase --no-edit || git merge --abort || true';
  }

  async function happen(event) {
    const { kind, file } = event;
    const word = `${kind} ${++count}`;
    const agent = agents[event.turn];
    if (kind === 'save' || kind === 'formatter') project.write(save(event, word));
    if (kind === 'edit') await asTurn(event.turn, ({ edit }) => edit(file, (text) => changed(text, event, word)));
    if (kind === 'sed') await asTurn(event.turn, ({ run }) => run(sed(event, word)));
    if (kind === 'create') {
      names.push(`new-${count}`);
      await asTurn(event.turn, ({ run }) => run(`echo ${word} > new-${count}`));
    }
    if (kind === 'script') {
      writeFileSync(join(project.root, 'script.sh'), sed(event, word));
      await asTurn(event.turn, ({ run }) => run('sh ../script.sh'));
    }
    if (kind === 'save in a sleep') await agent.run('sleep 0', { meanwhile: () => project.write(save(event, word)) });
    if (kind === 'save in a script')
      await agent.run('sh /dev/null', { meanwhile: () => agent.saveInEditor(save(event, word)) });
    if (kind === 'edit in a script')
      await agent.run('sh /dev/null', { meanwhile: () => happen({ ...event, kind: 'sed', turn: 1 - event.turn }) });
    if (kind === 'commit') await agent.run('git commit -qam Work --allow-empty');
    if (kind === 'pull') await agent.run(`git commit -qam Work --allow-empty; ${pullCommand(event, word)}`);
    if (kind === 'my pull') project.shell(`git commit -qam Mine --allow-empty; ${pullCommand(event, word)}`);
  }

  for (const event of first) await happen(event);
  const turns = [await agents[0].end(), await agents[1].end()];
  seen.shared += turns.flatMap(({ changes }) => changes.files).filter(({ edits }) => edits > 1).length;
  seen.pulled += [...lines()].filter((line) => line.includes('pull')).length;

  const attempt = (move) => move.catch((error) => (error instanceof NothingToMove ? null : Promise.reject(error)));
  for (const event of then) {
    if (event.turn === undefined) {
      await happen(event);
      continue;
    }
    const turnId = turns[event.turn].id;
    const [before, textsBefore] = [lines(), texts()];
    const isUndo = event.kind.endsWith('undo');
    const force = event.kind.startsWith('forced');
    const wasWhole = (readTurn(project.store, turns[event.turn]).undone ?? []).length === 0;
    const moved = await attempt(
      isUndo ? project.undo({ turnId, all: event.all ?? true, force }) : project.redo({ turnId, force }),
    );
    if (!moved) continue;

    if (force) {
      // Force may overwrite, and then the opposite move has to bring every byte back.
      const back = isUndo ? project.redo({ undoneAt: moved.undoneAt }) : project.undo({ turnId, paths: moved.files });
      await attempt(back);
      assert.deepEqual(texts(), textsBefore, `There is no way back from the ${event.kind}.`);
      seen.forced += moved.files.length;
      continue;
    }
    const after = lines();
    const mayGo = isUndo ? wrote[event.turn] : removed[event.turn];
    assert.deepEqual(
      [...before].filter((line) => !after.has(line) && !mayGo.has(line)),
      [],
      `The ${event.kind} lost these.`,
    );
    if (isUndo && wasWhole && moved.refused.length === 0) {
      assert.deepEqual(
        [...after].filter((line) => wrote[event.turn].has(line)),
        [],
        'The undo left these, and refused nothing.',
      );
      seen.undone += moved.files.length;
    }
  }
}
