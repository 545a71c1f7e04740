// Finds a prompt that gives the agent nothing to start on. In doubt there is no question: the agent can ask for itself.
import { wordsIn } from '../../text/words';
import type { FileIndex } from '../../workspace/file-index';
import type { ExecutionSpec } from '../spec';
import { isIn, OPEN_VERBS, OPINIONS, SUBSYSTEMS, specificWords } from './vocabulary';

const COMPLAINS = /\b(?:fix|bug|broken?|wrong|error|issue|problem|debug|weird|(?:not|\w+n'?t) work\w*)\b/i;
/** A greeting, or something that the agent can run and see for itself. */
const NEEDS_NO_MORE = /^\W*(?:hi|hey|hello|thanks|thank you)\W*$|\b(?:build(?! me)|changes|tests|the test)\b/i;
const RUN_TESTS = 'Run the tests and fix what fails';
const MAX_OPTIONS = 4;

type Asked = Pick<ExecutionSpec, 'reason' | 'question' | 'options'>;

/** Each option is a whole answer. */
export function questionAbout(task: string, activeFile: string | null, files: FileIndex | null): Asked | null {
  // The area that the prompt does name, such as "auth".
  const [subject, ...more] = specificWords(task);
  if (more.length > 0 || (subject && !isIn(SUBSYSTEMS, subject)) || NEEDS_NO_MORE.test(task)) return null;
  if (activeFile !== null && /\b(?:this|here)\b/i.test(task)) return null;

  const matches = (subject && files?.matching(subject, 3)) || [];
  const places = (matches.length === 0 && activeFile ? [activeFile] : matches).map((path) => `Start in ${path}`);
  const afterPlaces = (...usual: string[]): string[] => [...places, ...usual].slice(0, MAX_OPTIONS);
  if (COMPLAINS.test(task)) {
    return {
      reason: 'It does not say what goes wrong.',
      question: `What goes wrong${subject ? ` with the ${subject}` : ', and where'}? An error message or the steps to see it is enough.`,
      options: afterPlaces(RUN_TESTS, 'Look at my uncommitted changes'),
    };
  }
  if (subject || wordsIn(task).some((word) => OPINIONS.has(word) || (OPEN_VERBS.has(word) && word !== 'continue'))) {
    return {
      reason: 'It does not say what should be different.',
      question: subject
        ? `What should be different about the ${subject}?`
        : 'Which part do you mean, and what should be different afterwards?',
      options: afterPlaces(
        'Suggest options before changing anything',
        'Make it easier to read, with the same behaviour',
        'Find and fix bugs',
      ),
    };
  }
  return {
    reason: 'There is nothing for it to refer to.',
    question: 'There is no earlier turn for this to refer to. What should the agent do?',
    options: ['Continue from my uncommitted changes', RUN_TESTS, 'Give me an overview of the project'],
  };
}
