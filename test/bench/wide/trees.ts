// Projects of many files: snapshots, undo, review and worktrees, beside git.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { sessionChanges } from '../../../src/review/changes';
import { startWorktreeSession } from '../../../src/turn/worktrees/start';
import { takeSnapshot } from '../../../src/workspace/snapshots/take';
import { DRY_RUN, pathOf, projectOf, usualTurn } from './inputs';
import { nodeAnd, nodeStart, prpt, race, raceOf, row, type Scene, shell, timer } from './measure';

const FILES = 50_000;
const STATUS = 'git status --porcelain';
const NODE_AND_STATUS = 'A Node start and `git status`';

export const manyFiles: Scene = {
  async open(atEnd) {
    const project = projectOf(atEnd, FILES, (n) => 1 + (n % 10));
    return { ...project, latest: await usualTurn(project, 0) };
  },
  rows: [
    row('files-dry-run', 'A dry run among 50,000 files', NODE_AND_STATUS, 3, (project) =>
      raceOf(
        () => prpt(project, DRY_RUN),
        () => nodeAnd(project, STATUS),
      ),
    ),
    row('files-undo', '`prpt undo` of 3 files among 50,000', NODE_AND_STATUS, 3, (project) =>
      race(
        timer(() => prpt(project, ['undo']), { after: () => prpt(project, ['redo']) }),
        timer(() => nodeAnd(project, STATUS)),
      ),
    ),
    row('files-review', 'The changes of 3 files among 50,000, for a review', '`git diff`', 3, (project) =>
      raceOf(
        async () => assert.equal((await sessionChanges(project.checkout, project.latest.sessionId)).files.length, 3),
        () => shell(project, 'git diff'),
      ),
    ),
    row('snapshots-warm', 'A snapshot of 50,000 files after three edits', '`git status`', 3, (project) => {
      let edits = 0;
      function before() {
        for (let n = 0; n < 3; n++) appendFileSync(join(project.project, pathOf(++edits * 101)), '// Edited\n');
      }
      return race(
        timer(() => takeSnapshot(project.checkout), { before }),
        timer(() => shell(project, STATUS)),
      );
    }),
  ],
};

let added = 0;
const addWorktree = (project) => shell(project, `git worktree add --quiet ../plain-${++added}`);

export const worktrees: Scene = {
  async open(atEnd) {
    const projects = { small: projectOf(atEnd, 500), large: projectOf(atEnd, 5000) };
    for (const project of Object.values(projects)) project.write({ '.env': 'A=1' });
    return projects;
  },
  rows: [
    ...Object.entries({ small: '500', large: '5,000' }).map(([size, count]) =>
      row(
        `worktree-${size}`,
        `The sidebar starts a worktree session, ${count} files`,
        '`git worktree add`',
        1.5,
        (all) =>
          raceOf(
            () => startWorktreeSession(all[size].checkout, { withChanges: false, earlierId: null }),
            () => addWorktree(all[size]),
          ),
      ),
    ),
    row(
      'worktree-prpt',
      '`prpt new-session --worktree`, 500 files',
      'A Node start and `git worktree add`',
      3,
      ({ small }) =>
        raceOf(
          () => prpt(small, ['new-session', '--worktree']),
          () => nodeStart(small).then(() => addWorktree(small)),
        ),
    ),
  ],
};
