import { sessionChanges } from '../../src/review/changes';
import { stageChanges } from '../../src/review/commit';
import { openCurrent } from '../../src/session/store';
import { createUndoProject, numbered } from '../undo/stand-in';

/** A project whose a.txt has "line 1" to "line 30". */
export function createReviewProject(files = {}) {
  const project = createUndoProject({ files: { 'a.txt': numbered(30), '.gitignore': '.env\n', ...files } });
  const { checkout } = project;
  const sessionId = () => openCurrent(checkout.store);
  const changes = async () => sessionChanges(checkout, await sessionId());
  const git = (command) => project.shell(`git ${command}`).toString();
  // Git keeps whole seconds, so a commit of this second could have been made during the first turn.
  project.shell('GIT_COMMITTER_DATE=2020-01-01T00:00:00 git commit -q --amend -m "feat: begin"');
  return {
    ...project,
    sessionId,
    changes,
    git,
    commit: async () => stageChanges(checkout, await changes()),
    /** A turn that replaces whole lines of a.txt. */
    rewrite: (...pairs) =>
      project.turn(`Write ${pairs[0][1].trim()}.`, async (agent) => {
        for (const [old, fresh] of pairs) await agent.replace('a.txt', `${old}\n`, fresh && `${fresh}\n`);
      }),
    byHand: (old, fresh) => project.change('a.txt', `${old}\n`, fresh && `${fresh}\n`),
    /** The removed and added lines of `git diff`. */
    diff: (options = '') => git(`diff -U0 ${options}`).match(/^[-+](?![-+]{2}).*/gm) ?? [],
  };
}
