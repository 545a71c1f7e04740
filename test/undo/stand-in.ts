// A stand-in for an agent: it runs real commands, stores their steps, and takes the copies that its hooks would.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPatch } from 'diff';
import { startSession } from '../../src/session/store';
import { effectsOf } from '../../src/shell/effects';
import { appendSteps } from '../../src/turn/steps/log';
import { afterStep, beforeStep, beforeUsersWrite, reachOf } from '../../src/turn/watch/around-step';
import { whileCopyingWrites } from '../../src/turn/watch-files';
import { chooseUndo } from '../../src/undo/choice';
import { withChosen } from '../../src/undo/move';
import { chooseRedo } from '../../src/undo/redo-choice';
import { carryOut } from '../../src/undo/undo';
import { createProject } from '../turn/project';

/** `before` stands for the entries of version 1.1, which have no hook after an edit or a failed command. */
export const HOOKS = ['both', 'before', 'none'] as const;

export const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

export function createUndoProject({
  hooks = 'both',
  copiesWrites = hooks === 'none',
  ...options
}: {
  hooks?: string;
  [more: string]: unknown;
} = {}) {
  const project = createProject({ git: true, ...options });
  const { checkout } = project;
  /** Where the clock has to tell whose change it is, a write must not share a tick of it with a step. */
  const pause = () => sleep(hooks === 'both' ? 2 : 30);
  const read = (path, folder = project.project) =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null;
  const shell = (command, cwd = project.project) =>
    execFileSync('bash', ['-c', command], { cwd, env: project.env, stdio: 'pipe' });
  let count = 0;

  async function start(prompt, more = {}) {
    const turn = await project.begin(prompt, more);
    const taken = await project.take(turn);
    let stop = () => {};
    const stopped = new Promise((resolve) => (stop = resolve));
    const copying = copiesWrites && whileCopyingWrites(checkout, turn, () => stopped);
    const within = (step) => ({ ...checkout, sessionId: turn.sessionId, id: turn.id, step });

    async function step(fields, effects, cwd, work) {
      await pause();
      const begun = { id: `call-${++count}`, at: Date.now(), endedAt: null, cwd };
      const reaches = hooks === 'none' || !checkout.settings.undo ? [] : reachOf(checkout.folder, cwd, effects);
      const looks = await beforeStep(within(begun.id), reaches);
      await pause();
      const more = await work();
      await pause();
      if (hooks === 'both') await afterStep(within(begun.id), looks);
      appendSteps(checkout, turn, [{ ...begun, ...fields, ...more, endedAt: Date.now() }]);
      await pause();
    }

    /** `meanwhile` happens while the command runs. */
    const run = (command, { cwd = project.project, meanwhile = () => {} } = {}) =>
      step(
        { kind: 'command', command, exitCode: 0, output: '', isBackground: false },
        effectsOf(command, cwd),
        cwd,
        async () => {
          shell(command, cwd);
          await meanwhile();
        },
      );

    /** `waiting` happens between the hook and the edit, as while an approval is open. */
    function edit(name, change, { cwd = project.project, waiting = () => {} } = {}) {
      const path = join(cwd, name);
      const effects = { reach: 'named', runs: [], writes: [{ path, removes: false }] };
      return step({ kind: 'edit', path, hasFailed: false }, effects, cwd, async () => {
        await waiting();
        const old = read(name, cwd) ?? '';
        writeFileSync(path, change(old));
        const patch = createPatch(name, old, change(old), '', '', { context: 3 });
        return { diff: patch.slice(patch.indexOf('@@')) };
      });
    }

    async function saveInEditor(files) {
      await pause();
      const paths = Object.keys(files).map((name) => join(project.project, name));
      const copyAfter = await beforeUsersWrite(within(`save-${++count}`), paths);
      await pause();
      project.write(files);
      await copyAfter();
      await pause();
    }

    async function end(reply = 'Done.') {
      stop();
      await copying;
      appendSteps(checkout, turn, [
        { kind: 'message', id: 'reply', at: Date.now(), endedAt: Date.now(), from: 'agent', text: reply },
      ]);
      return project.finish(turn, { ...taken, lastMessage: reply });
    }

    return {
      turn,
      run,
      edit,
      saveInEditor,
      end,
      replace: (name, old, fresh, how?) => edit(name, (text) => text.replace(old, fresh), how),
    };
  }

  /** A whole turn. `work` is a command, or a function that is given the agent. */
  async function turn(prompt, work, more = {}) {
    const agent = await start(prompt, more);
    await (typeof work === 'string' ? agent.run(work) : work(agent));
    return agent.end(`Reply to: ${prompt}`);
  }

  async function undo({ all = false, force = false, ...request } = {}) {
    const move = chooseUndo(checkout, request);
    return carryOut(checkout, all ? withChosen(move, move.unsure?.map(({ path }) => path) ?? []) : move, force);
  }

  return {
    ...project,
    read,
    shell,
    start,
    turn,
    undo,
    redo: async ({ force = false, ...request } = {}) => carryOut(checkout, chooseRedo(checkout, request), force),
    startBeside: async (prompt) => start(prompt, { sessionId: (await startSession(project.store)).id }),
    change: (name, old, fresh) => project.write({ [name]: read(name).replace(old, fresh) }),
  };
}

/** A line for each file, such as "a.txt turn" or "b.txt during make". */
export const authors = ({ changes }) =>
  changes.files.map(({ path, by, during }) => `${path} ${during === undefined ? by : `during ${during}`}`);
export const refusals = ({ refused }) => refused.map(({ path, reason }) => `${path} ${reason}`);
