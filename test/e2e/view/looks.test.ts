import { constraintFrom } from '../../../src/constraints/derive';
import { actions } from '../../../src/extension/problems';
import { png } from '../../support/png';
import { changes, chatStatus, decision, notice, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button, giveFile, showsThumbnail } from './support/controls';
import { assertLooksRight } from './support/looks';

const RECEIPT = [
  { label: 'Agent', value: '1,100 tokens in (301 cached), 11 out · $0.0042 · claude-sonnet-5-5' },
  { label: 'Small model', value: '1,200 tokens in, 12 out · $0.0013' },
];
const SELECTION = { id: 'selection', label: 'retry.ts:1-2', path: 'src/retry.ts', text: 'export const delay = 100;' };

function rule(text: string, effect: string, fields = {}) {
  const source = { origin: 'prompt', lasts: 'session', confirmed: true, turnId: null, folder: '' };
  return { ...constraintFrom(text, source), effect, hindrance: null, ...fields };
}

describe('in a narrow view and in every theme, nothing overflows and axe finds nothing serious in', () => {
  it('the welcome, and a prompt box with images, a selection and a mention', async () => {
    const readiness = [
      { name: 'Agent', state: 'ready', detail: 'Claude Code is installed.', actions: [] },
      { name: 'Hooks', state: 'optional', detail: 'They shorten noisy output.', actions: actions('installHooks') },
      { name: 'Small model', state: 'missing', detail: 'No key.', actions: actions('setApiKey', 'chooseSmallModel') },
    ];
    const chat = await openChat({ status: chatStatus({ readiness }) });
    await chat.post({ type: 'box', news: { kind: 'selection', selection: SELECTION } });
    for (const name of ['image.png', 'shot.png']) {
      await giveFile(chat.box, 'paste', name, png(name.length));
      await showsThumbnail(chat.page, name);
    }
    await chat.box.fill('@src/retry.ts ');
    await assertLooksRight(chat, 'prompt-box');
  });

  it('a finished turn with its folds open, a question and the session, at 220 px', async () => {
    const prompt = 'pls tidy src/auth.ts. Do not touch migrations.';
    const brief = 'Keep the exports of src/auth.ts as they are.';
    const file = 'migrations/a-file-with-a-rather-long-name.sql';
    const kept = rule('Do not touch migrations.', 'checked', { hindrance: 'unconfirmed', confirmed: false });
    const done = turn({
      prompt,
      decision: decision(prompt, { route: 'act', brief, spec: { target_files: ['src/auth.ts'] } }),
      lastMessage: '# Done\n\nSee [auth](src/auth.ts) and `timeout`.\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n- [x] tests',
      changes: changes({ path: file, change: 'added' }, 'src/auth.ts'),
      broken: [{ constraint: kept.text, file }],
      effects: { adopted: [kept], suggested: [], lifted: [], retired: [] },
      receipt: RECEIPT,
    });
    const question = { route: 'clarify', question: 'What is wrong?', options: ['Logins time out', 'A test fails'] };
    const asking = turn({ prompt: 'Fix auth.', phase: 'asking', decision: decision('Fix auth.', question) });
    const session = { turns: 1, carried: ['Tidied src/auth.ts.'], constraints: [kept] };
    const chat = await openChat({ cards: [done, asking], status: chatStatus({ session }) });
    await button(chat.page, /^Session: /).click();
    await button(chat.cardOf(done), 'Receipt').click();
    await assertLooksRight(chat, 'receipt', { width: 220, height: 1800 });
    await button(chat.cardOf(done), /^Route/).click();
    await assertLooksRight(chat, 'question', { width: 220, height: 1800 });
  });

  it('an answer of the small model, a prompt that was not sent and a review', async () => {
    const answer = { route: 'answer', answer: 'Use:\n\n```sh\ngit stash pop\n```' };
    const cards = [
      turn({ phase: 'answered', agent: null, decision: decision('How do I get a stash back?', answer) }),
      turn({ phase: 'unsent', agent: null }),
      turn({ phase: 'review', agent: null }),
    ];
    await assertLooksRight(await openChat({ cards }), 'review');
  });

  it('an approval, with a prompt queued behind it', async () => {
    const waiting = { kind: 'approval', what: 'Bash: touch approved.txt' };
    const cards = [runningTurn({ phase: 'waiting' }, { waiting }), turn({ phase: 'queued' })];
    await assertLooksRight(await openChat({ cards, status: chatStatus({ steers: 'text' }) }), 'approval');
  });

  it('a restarted agent, a rate limit, and the failure that follows', async () => {
    const limit = { message: 'Too many requests', resetsAt: null };
    const cards = [
      turn({ notes: ['The agent was restarted. Claude Code takes another model only at launch.'], receipt: RECEIPT }),
      turn({ phase: 'interrupted' }),
      runningTurn({}, { retry: { ...limit, attempt: 2 } }),
      turn({ phase: 'failed', agent: 'codex', limit }),
    ];
    await assertLooksRight(await openChat({ cards }), 'limit');
  });

  it("the constraints, with a project's file to accept and one being edited", async () => {
    const constraints = [
      rule('Never edit vendor/', 'enforced', { origin: 'project', lasts: 'project' }),
      rule('Write comments in Latin', 'none', { origin: 'project', lasts: 'project' }),
      rule('Never edit package.json', 'enforced'),
      rule("Don't touch docs/", 'checked', { confirmed: false, hindrance: 'unconfirmed' }),
      rule('No new dependencies', 'told', { origin: 'added' }),
    ];
    const project = { ...chatStatus().session.project, toAccept: 'digest', problems: ['Line 3 is too long.'] };
    const chat = await openChat({ cards: [turn()], status: chatStatus({ session: { constraints, project } }) });
    await button(chat.page, /^Session: /).click();
    await button(chat.page, /^Edit paths and commands.*package\.json/).click();
    await assertLooksRight(chat, 'constraints');
  });

  it('refusals, and constraints that were lifted, retired and offered', async () => {
    const [manifest, docs] = [rule('Never edit package.json', 'enforced'), rule("Don't touch docs/", 'enforced')];
    const refusal = {
      constraintId: manifest.id,
      constraint: manifest.text,
      subject: 'package.json',
      wasAllowed: false,
    };
    const effects = { adopted: [], suggested: ['No new dependencies'], lifted: [manifest], retired: [docs] };
    const broken = [{ constraint: manifest.text, file: 'package.json' }];
    const cards = [
      turn({ effects }),
      turn({ changes: changes('package.json'), broken }, { refusals: [refusal, refusal] }),
    ];
    const session = { constraints: [manifest], gone: [{ ...docs, state: 'retired' }] };
    await assertLooksRight(await openChat({ cards, status: chatStatus({ session }) }), 'refusals');
  });

  it("the doctor's report, and the notices about hooks", async () => {
    const cards = [
      notice('Codex will not run the hooks yet', {
        tone: 'warning',
        lines: ['Codex skips them until you approve them.'],
        actions: actions('approveHooks', 'installHooksGlobally'),
      }),
      notice('Hooks are removed', { lines: ['Removed from .claude/settings.local.json and .codex/hooks.json.'] }),
      notice('Doctor: 2 findings', {
        tone: 'error',
        lines: ['Anthropic rejected the API key.', 'Codex has not approved the hooks.'],
        sections: [{ title: 'Passed', items: ['Claude Code 2.1.358 is installed.', 'The state folder is writable.'] }],
        actions: actions('setApiKey', 'approveHooks'),
      }),
    ];
    const chat = await openChat({ cards });
    await button(chat.page, /^Passed/).click();
    await assertLooksRight(chat, 'doctor');
  });
});
