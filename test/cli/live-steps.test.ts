import assert from 'node:assert/strict';
import { stepPrinter } from '../../src/cli/live-steps';
import { commandStep, step } from '../e2e/view/support/cards';

const running = commandStep('npm test', { endedAt: null, exitCode: null });
const STEPS = [
  step('message', { from: 'agent', text: 'Testing first.' }),
  running,
  { ...running, id: 'known', replaces: running.id, endedAt: 2, exitCode: 1, output: '1 failing\n' },
  step('edit', { path: '/project/a.ts', diff: '', hasFailed: false }),
  step('message', { from: 'agent', text: 'The reply.' }),
];

function printed(isTerminal) {
  const lines = [];
  STEPS.forEach(stepPrinter('/project', isTerminal, (line) => lines.push(line)));
  return lines;
}

describe("prpt's live steps", () => {
  it('show remarks and failures at a terminal, and leave the reply to stdout', () => {
    assert.deepEqual(printed(true), [
      'Testing first.',
      '  Shell: npm test',
      '    exit 1',
      '    1 failing',
      '  Edit: a.ts',
    ]);
  });

  it('are one line for each call in a log', () => {
    assert.deepEqual(printed(false), ['  Shell: npm test', '  Edit: a.ts']);
  });
});
