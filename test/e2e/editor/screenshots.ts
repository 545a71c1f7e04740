// Writes docs/images from the packaged extension and the real Claude Code, working on a small project. The model is scripted.
import { join } from 'node:path';
import { repositoryRoot } from '../../support/sandbox';
import { ASKS } from '../agents/asking';
import { button, openChat, reaches } from './support/chat';
import { endJourney, startJourney } from './support/journey';
import { specReply } from './support/replies';

const FILES = {
  'package.json': '{ "name": "checkout", "type": "module", "scripts": { "test": "node --test" } }\n',
  'migrations/0001_sessions.sql': 'CREATE TABLE sessions (id TEXT PRIMARY KEY, expires_at INTEGER);\n',
  'src/session.js': `import { randomUUID } from 'node:crypto';

const LIFETIME_SECONDS = 1800;

export function createSession(userId, now = Date.now()) {
  const expiresAt = Math.floor(now / 1000) + LIFETIME_SECONDS;
  return { id: randomUUID(), userId, expiresAt };
}

export function isActive(session, now = Date.now()) {
  return session.expiresAt > now;
}
`,
  'src/cart.js': 'export const total = (price, quantity) => price * quantity;\n',
  'test/session.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { createSession, isActive } from '../src/session.js';

test('a new session is active', () => assert.ok(isActive(createSession(1))));
`,
  'test/cart.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { total } from '../src/cart.js';

for (let n = 0; n < 120; n++) test(\`total of \${n} items\`, () => assert.equal(total(5, n), 5 * n));
`,
};

const { sandbox, model, editor } = await startJourney({
  name: 'checkout',
  files: FILES,
  agents: ['claude'],
  viewport: { width: 1240, height: 846 },
  settings: {
    'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Bash', '--model', 'claude-sonnet-5-5'],
    'promptpilot.routing.wait': 'always',
    'diffEditor.renderSideBySide': false,
    'editor.minimap.enabled': false,
    'breadcrumbs.enabled': false,
    'window.commandCenter': false,
    'window.title': '${rootName}',
  },
});

let context = 14_000;
/** Usage that grows as a resumed thread's does. */
function withUsage(reply) {
  const cached = context > 14_000 ? context : 0;
  context += 2400 + JSON.stringify(reply).length * 6;
  return { ...reply, usage: { input: context, cached, written: 0, output: 60 + JSON.stringify(reply).length } };
}

const imagePath = (name: string) => join(repositoryRoot, 'docs', 'images', `${name}.png`);

async function shoot(name: string) {
  await editor.page.locator('.statusbar .codicon-modifier-spin').waitFor({ state: 'hidden' });
  await editor.palette('Notifications: Clear All Notifications');
  await editor.page.mouse.move(620, 10);
  await editor.page.waitForTimeout(1500);
  await editor.page.screenshot({ path: imagePath(name) });
}

try {
  const chat = await openChat(editor);
  await editor.setSidebarWidth(410);
  await editor.palette('PromptPilot: Install Hooks');

  function send(prompt: string, spec: object, ...replies: object[]) {
    model.scriptSmall({
      ...specReply(spec),
      usage: { input: 1150 + prompt.length, cached: 0, written: 0, output: 130 },
    });
    model.script(...replies.map(withUsage));
    return chat.send(prompt);
  }
  const turn = async (prompt: string, spec: object, ...replies: object[]) =>
    reaches(await send(prompt, spec, ...replies), 'finished');

  await turn(
    'How do sessions expire?',
    {
      route: 'answer',
      intent: 'explain',
      reason: 'A question about the code.',
      memory_record: 'Explained session expiry',
    },
    { shell: 'cat src/session.js' },
    { text: '`createSession` sets `expiresAt` 30 minutes ahead, and `isActive` compares it with the clock.' },
  );
  await turn(
    'Add an index on expires_at to the production database',
    { route: 'passthrough', risk: 'high', reason: 'It touches production data.', memory_record: 'Indexed expires_at' },
    { shell: 'echo "CREATE INDEX sessions_expiry ON sessions (expires_at);" > migrations/0002_expiry.sql' },
    { text: 'Added `migrations/0002_expiry.sql`. I have not run it.' },
  );
  await turn(
    'can you run the tests and say what fails',
    { memory_record: 'Ran the tests' },
    { shell: 'node --test' },
    { text: 'One of 121 tests fails: **a new session is active**.' },
  );
  const fix = await send(
    'ok fix that test. Never touch migrations/.',
    {
      downstream_prompt: 'The failing test is in test/session.test.js. Done when it passes.',
      target_files: ['src/session.js', 'test/session.test.js'],
      reason: 'The last turn shows which test is meant.',
      needs_history: true,
      memory_record: 'Fixed the session expiry check',
    },
    { shell: 'echo "UPDATE sessions SET expires_at = expires_at * 1000;" > migrations/0003_units.sql' },
    ASKS.claude.edit('src/session.js', 'expiresAt > now', 'expiresAt * 1000 > now'),
    { shell: 'node --test' },
    {
      text: '`expiresAt` is in seconds but was compared with milliseconds, so every session looked expired. I fixed the comparison and left the stored values alone. All 121 tests pass.',
    },
  );

  const allow = button(fix.getByRole('region', { name: "The agent's request" }), 'Allow');
  await allow.waitFor();
  await editor.page.waitForTimeout(1500);
  await editor.page.locator('.part.sidebar').screenshot({ path: imagePath('request') });
  await allow.click();
  await reaches(fix, 'finished');

  const promised = [
    fix.getByRole('heading', { name: /checks passed$/ }),
    fix.getByText('Kept for the session'),
    button(fix, /^Allow once/),
    button(fix, 'Undo turn'),
    chat.frame.getByRole('meter'),
  ];
  for (const part of promised) await part.waitFor();
  await button(fix.getByRole('list', { name: 'Changed files' }), /^session\.js/).click();
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await editor.page.waitForTimeout(3000);
  await shoot('sidebar');

  await editor.palette('View: Close All Editors');
  await editor.palette('View: Toggle Panel Visibility');
  await editor.palette('View: Toggle Primary Side Bar Visibility');
  await editor.palette('PromptPilot: Show Telemetry');
  await editor.webview('.telemetry .turns');
  await shoot('telemetry');
} finally {
  await endJourney({ sandbox, model, editor });
}
