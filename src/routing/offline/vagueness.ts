// Finds a prompt that gives the agent nothing to start on. In doubt there is no gap: the agent can ask for itself.
import { wordsIn } from '../../text/words';
import type { Reading } from './reading';
import { isIn, OPEN_VERBS, OPINIONS, SUBSYSTEMS, specificWords } from './vocabulary';

export interface Gap {
  missing: 'task' | 'symptom' | 'outcome';
  /** The area that the prompt does name, such as "auth". */
  subject: string | null;
}

export const WHY_ASK: Record<Gap['missing'], string> = {
  task: 'There is nothing for it to refer to.',
  symptom: 'It does not say what goes wrong.',
  outcome: 'It does not say what should be different.',
};

const COMPLAINS = /\b(?:fix|bug|broken?|wrong|error|issue|problem|debug|weird|(?:not|\w+n'?t) work\w*)\b/i;
const GREETS = /^\W*(?:hi|hey|hello|thanks|thank you)\W*$/i;
const MAX_OPTIONS = 4;

export function gapIn({ task, facts, constraints, request }: Reading): Gap | null {
  const pointsAtOpenFile = request.activeFile !== null && /\b(?:this|here)\b/i.test(task);
  const isOnlyARule = constraints.length > 0 && wordsIn(task).length === 0;
  if (pointsAtOpenFile || isOnlyARule || GREETS.test(task)) return null;
  if (facts.some(({ kind }) => kind !== 'constraint')) return null;
  const [subject = null, ...more] = specificWords(task);
  if (more.length > 0 || (subject !== null && !isIn(SUBSYSTEMS, subject))) return null;
  // The agent can run these and see for itself.
  if (/\b(?:build(?! me)|changes|tests|the test)\b/i.test(task.trim())) return null;
  if (COMPLAINS.test(task)) return { missing: 'symptom', subject };
  const wantsChange = wordsIn(task).some((word) => OPINIONS.has(word) || (OPEN_VERBS.has(word) && word !== 'continue'));
  return { missing: subject || wantsChange ? 'outcome' : 'task', subject };
}

/** `candidates` are files that the prompt may mean, best first. Each option is a whole answer. */
export function questionFor({ missing, subject }: Gap, candidates: string[]): { question: string; options: string[] } {
  const [question, ...usual] = {
    task: [
      'There is no earlier turn for this to refer to. What should the agent do?',
      'Continue from my uncommitted changes',
      'Run the tests and fix what fails',
      'Give me an overview of the project',
    ],
    symptom: [
      `What goes wrong${subject ? ` with the ${subject}` : ', and where'}? An error message or the steps to see it is enough.`,
      'Run the tests and fix what fails',
      'Look at my uncommitted changes',
    ],
    outcome: [
      subject
        ? `What should be different about the ${subject}?`
        : 'Which part do you mean, and what should be different afterwards?',
      'Suggest options before changing anything',
      'Make it easier to read, with the same behaviour',
      'Find and fix bugs',
    ],
  }[missing] as [string, ...string[]];
  const places = missing === 'task' ? [] : candidates.map((path) => `Start in ${path}`);
  return { question, options: [...places, ...usual].slice(0, MAX_OPTIONS) };
}
