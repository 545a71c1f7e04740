// What commit a52b698 stored for a project and one of its worktrees. `record-format-2.ts` makes the recording.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { fingerprint } from '../../src/workspace/state-folder';
import { createSandbox, repositoryRoot, type Sandbox } from './sandbox';

export const RECORDING = join(repositoryRoot, 'test/session/fixtures/format-2.json');

export const PROJECT_FILES = {
  'package.json': '{"version": "1.0.0"}\n',
  'src/retry.ts': 'export const delay = 100;\n',
  'old.txt': 'old\n',
  'notes.txt': '',
};

/** The project before the recording. Its commit has a fixed date, since snapshots hold a line of the reflog. */
export function createRecordedProject(options = {}) {
  const box = createSandbox({ ...options, files: PROJECT_FILES, git: false });
  box.env.GIT_AUTHOR_DATE = box.env.GIT_COMMITTER_DATE = '2026-01-01T00:00:00Z';
  box.git('init', '--quiet');
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message', 'Start');
  const worktree = join(box.root, 'side');
  box.git('worktree', 'add', '--quiet', worktree);
  for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) delete box.env[name];
  return { ...box, worktree };
}

/** The folders of the recording. That release named a state folder after the path of its checkout. */
export function foldersOf({ home, project, worktree }: Sandbox & { worktree: string }) {
  const stateOf = (root) =>
    join(home, '.promptpilot/workspaces', `${basename(root).replace(/[^\w.-]+/g, '_')}-${fingerprint(root)}`);
  return { state: stateOf(project), worktreeState: stateOf(worktree), project, worktree };
}

/** A project as that release left it a minute ago. Times are moved up, because snapshots and the log expire. */
export function plantFormat2(options = {}) {
  const box = createRecordedProject(options);
  const folders = foldersOf(box);
  const text = readFileSync(RECORDING, 'utf8');
  const shift = Date.now() - 60_000 - JSON.parse(text).recordedAt;
  const recorded = JSON.parse(
    text
      .replace(/(?<![\w+/.-])1\d{12}(?![\w+])|(?<=manifests\/)\d{13}/g, (time) => `${Number(time) + shift}`)
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replace(/(?<=telemetry\/)\d{4}-\d\d-\d\d/g, new Date(Date.now() - 60_000).toISOString().slice(0, 10))
      .replace(/<(state|worktreeState)>/g, (_, name) => folders[name])
      .replaceAll('<sandbox>', box.root),
  );
  for (const [name, folder] of Object.entries(folders)) {
    for (const [path, content] of Object.entries(recorded[name])) {
      if (content === null) box.lose(join(folder, path));
      else box.write({ [path]: bytesOf(content) }, folder);
    }
  }
  return box;
}

function bytesOf(content) {
  if (typeof content === 'string') return content;
  return content.base64 ? Buffer.from(content.base64, 'base64') : deflateSync(content.deflated);
}
