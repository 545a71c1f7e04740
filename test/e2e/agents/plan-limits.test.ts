import assert from 'node:assert/strict';
import { ALLOWED, OFFLINE, prpt } from '../../support/prpt';
import { AGENTS, cleanUp, setUp } from './set-up';

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

/** How each provider reports a subscription's limits with a reply. */
const HEADERS = {
  claude: (percent, resetsAt) => ({
    'anthropic-ratelimit-unified-status': 'allowed',
    'anthropic-ratelimit-unified-5h-utilization': `${percent / 100}`,
    'anthropic-ratelimit-unified-5h-reset': `${resetsAt}`,
    'anthropic-ratelimit-unified-7d-utilization': '0.07',
    'anthropic-ratelimit-unified-7d-reset': `${resetsAt}`,
  }),
  codex: (percent, resetsAt) => ({
    'x-codex-primary-used-percent': `${percent}`,
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': `${resetsAt}`,
    'x-codex-secondary-used-percent': '7',
    'x-codex-secondary-window-minutes': '10080',
    'x-codex-secondary-reset-at': `${resetsAt}`,
  }),
};

/** Claude Code looks at the limits only when it has a login in place of a key. */
async function subscriber(id) {
  const parts = await setUp(id);
  for (const env of [parts.box.env, parts.terminalEnv]) delete env.ANTHROPIC_API_KEY;
  const claudeAiOauth = { accessToken: 'made-up', expiresAt: Date.now() + 1e9, scopes: ['user:inference'] };
  parts.box.write({ '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }) }, parts.box.home);
  return parts;
}

for (const id of AGENTS) {
  describe(`the limits of a subscription to ${id}`, () => {
    afterEach(cleanUp);

    it('are on the receipt of prpt, and in prpt stats', async () => {
      const { box, model } = await subscriber(id);
      model.script({ text: 'Done.', headers: HEADERS[id](42, inSeconds(3600)) });
      const { stderr } = await prpt(box, [...ALLOWED[id], ...OFFLINE, 'Explain the file README.md']);
      assert.match(stderr, /Plan limits.*42% of five hours used · 7% of the week used/);
      assert.match((await prpt(box, ['stats'])).stdout, /five-hour limit: 42% used/);
    });

    it('come with each turn in the terminal', async () => {
      const { model, request, newSlot } = await subscriber(id);
      const slot = newSlot();
      const reset = inSeconds(3600);
      let resume = null;
      for (const usedPercent of [42, 58]) {
        model.script({ text: 'Done.', headers: HEADERS[id](usedPercent, reset) });
        const { quota, threadId } = await slot.run(request('Go on', { resume }));
        const resetsAt = reset * 1000;
        assert.deepEqual(quota, { fiveHour: { usedPercent, resetsAt }, week: { usedPercent: 7, resetsAt } });
        resume = threadId;
      }
    });
  });
}
