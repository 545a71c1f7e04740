// What version 1.0 stored after a short day in the editor and in `prpt`. `record-format-1.ts` makes the recording.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint, stateFolder } from '../../src/workspace/state-folder';
import { repositoryRoot, type Sandbox } from './sandbox';

export const RECORDING = join(repositoryRoot, 'test/session/fixtures/format-1.json');

export const PROJECT_FILES = {
  'src/retry.ts': 'export const delay = 100;\n',
  'edit.sh': 'echo "export const attempts = 3;" >> src/retry.ts\n',
};

export function globalStorageOf({ root }: Sandbox) {
  const { publisher, name } = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));
  return join(root, 'editor', 'User', 'globalStorage', `${publisher}.${name}`);
}

/** The folders that version 1.0 wrote to. Their names depend on the project's path. */
export const foldersOf = (sandbox: Sandbox) => ({
  window: join(globalStorageOf(sandbox), 'windows', fingerprint(sandbox.project)),
  state: stateFolder(sandbox.project, sandbox.env),
});

/** Puts the recording into a sandbox that has PROJECT_FILES, and returns the content of each file by its path. */
export function plantFormat1(sandbox: Sandbox) {
  // Snapshots and the log expire, and are named after their day.
  const today = new Date().toISOString().slice(0, 10);
  const text = readFileSync(RECORDING, 'utf8').replace(/\d{4}-\d\d-\d\d(?=[/.])/g, today);
  const recorded = JSON.parse(text.replaceAll('<sandbox>', sandbox.root));
  const planted = {};
  for (const [name, folder] of Object.entries({ ...foldersOf(sandbox), project: sandbox.project })) {
    for (const [path, content] of Object.entries<string | { base64: string }>(recorded[name])) {
      planted[join(folder, path)] =
        typeof content === 'string' ? Buffer.from(content) : Buffer.from(content.base64, 'base64');
    }
  }
  sandbox.write(planted, '/');
  return planted;
}
