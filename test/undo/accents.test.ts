import assert from 'node:assert/strict';
import { heedCase, ignoreCase } from '../support/disk';
import { createUndoProject } from './stand-in';

const [ONE_CHARACTER, TWO_CHARACTERS] = ['NFC', 'NFD'].map((form) => 'résumé/café.txt'.normalize(form));

describe('on macOS a file whose accents Finder wrote as two characters', () => {
  const { platform } = process;
  let project;
  beforeEach(() => {
    project = createUndoProject({ files: { [TWO_CHARACTERS]: 'one\n' } });
    ignoreCase(project);
    Object.defineProperty(process, 'platform', { value: 'darwin' });
  });
  afterEach(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    heedCase();
    project.remove();
  });

  it("is one change of the turn's own, under the name that git has for it there", async () => {
    const { changes } = await project.turn('Count on', (agent) => agent.replace(TWO_CHARACTERS, 'one', 'two'));
    assert.deepEqual(
      changes.files.map(({ path, by }) => [path, by]),
      [[ONE_CHARACTER, 'turn']],
    );
  });
});
