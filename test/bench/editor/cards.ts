// From the start of `prpt` until its turn has a card in an open view.
import { openChat, reaches } from '../../e2e/editor/support/chat';
import { endJourney, startJourney } from '../../e2e/editor/support/journey';
import { ALLOWED, OFFLINE, prptJson } from '../../support/prpt';
import { spread } from './times';

const TURNS = 20;

/** The page notes the time itself, because polling it would be measured too. */
const NOTE_CARDS = `
  window.shownAt = [];
  new MutationObserver(() => {
    const count = document.querySelectorAll('.turn').length;
    while (shownAt.length < count) shownAt.push(Date.now());
  }).observe(document.body, { childList: true, subtree: true })`;

const { sandbox, model, editor } = await startJourney({
  files: { 'src/retry.ts': 'const delay = 100;\n' },
  agents: ['claude'],
  settings: { 'promptpilot.normalizer': 'heuristic' },
});
try {
  const chat = await openChat(editor);
  await chat.frame.evaluate(NOTE_CARDS);
  const startedAt = [];
  for (let turn = 1; turn <= TURNS; turn++) {
    model.script({ text: `Reply ${turn}.` });
    startedAt.push(Date.now());
    await prptJson(sandbox, [...OFFLINE, ...ALLOWED.claude, `Set the delay in src/retry.ts to ${turn}00`]);
    await reaches(chat.turns.filter({ hasText: `Reply ${turn}.` }), 'finished');
  }
  const shownAt: number[] = await chat.frame.evaluate('shownAt');
  console.log(`From the start of prpt to its card (target 1 s): ${spread(startedAt.map((at, n) => shownAt[n] - at))}`);
} finally {
  await endJourney({ sandbox, model, editor });
}
