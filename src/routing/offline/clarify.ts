import type { Gap } from './vagueness';

export interface Question {
  question: string;
  /** Each is a whole answer, ready to send with one click. */
  options: string[];
}

const LOOK_AROUND = ['Run the tests and fix what fails', 'Look at my uncommitted changes'];

/** `candidates` are files that the prompt may mean, best first. */
export function questionFor({ missing, subject }: Gap, prompt: string, candidates: string[]): Question {
  const places = candidates.map((path) => `Start in ${path}`);
  const about = subject ? ` (${subject})` : '';
  const ask = (question: string, options: string[]): Question => ({ question, options: options.slice(0, 4) });
  switch (missing) {
    case 'task':
      return ask('There is no earlier turn for this to refer to. What should the agent do?', [
        'Continue from my uncommitted changes',
        'Run the tests and fix what fails',
        'Give me an overview of the project',
      ]);
    case 'symptom':
      return ask(
        `What goes wrong${subject ? ` with the ${subject}` : ', and where'}? An error message or the steps to see it is enough.`,
        [...places, ...LOOK_AROUND],
      );
    case 'target':
      return ask(`${subject ? `Which ${subject}` : 'What exactly'} do you mean? A file or a name is enough.`, [
        ...places,
        'The code in my uncommitted changes',
        'The code in the last commit',
        'Suggest options before changing anything',
      ]);
    case 'feature':
      return ask(`What should ${subject ? `the ${subject}` : 'it'} do, and where? One sentence is enough.`, [
        ...places.slice(0, 2),
        'Propose a design and wait for my approval',
        'Build the simplest version that fits this project',
      ]);
    case 'value':
      return ask(`Which ${subject}, and what should it become?`, [
        ...places,
        'List the candidates first',
        'Pick a sensible value and tell me',
      ]);
    case 'source':
      return ask(`The agent cannot see what this refers to${about}. What was decided?`, [
        'Look for it in the docs and recent commits',
        'Propose something and wait for my approval',
      ]);
    case 'outcome':
      return ask(
        subject
          ? `What should be different about the ${subject}?`
          : 'Which part do you mean, and what should be different afterwards?',
        [...places.slice(0, 2), ...outcomesFor(prompt)],
      );
  }
}

function outcomesFor(prompt: string): string[] {
  const review = 'Suggest options before changing anything';
  if (/fast|slow|speed|perf|optimi/i.test(prompt))
    return ['Profile it and fix the slowest part', 'Shorten start-up time', review];
  if (/(?<!a )look(?! (?:at|into))|feel|\bu[ix]\b|design|styl|pretty|prettier/i.test(prompt)) {
    return ['Make spacing, type and colours consistent', 'Add loading, empty and error states', review];
  }
  return [review, 'Make it easier to read, with the same behaviour', 'Find and fix bugs'];
}
