// What the host would post. Cards are made from stored turns by the product's own code.

import { noticeCard, turnCard } from '../../../../src/extension/chat/card-of';
import { passThrough } from '../../../../src/routing/route';
import { newEventId } from '../../../../src/telemetry/log/append';
import { Changes } from '../../../../src/turn/changes';
import { newTurn, stamp } from '../../../../src/turn/turn';
import { requestFor } from '../../../support/small-model';

const SESSION = 'session';

/** A finished turn of Claude Code. `fields` are those of a stored turn, and `passing` what else its card shows. */
export function turn({ prompt = 'Set the delay in src/retry.ts to 200', ...fields } = {}, passing = {}) {
  const usual = { phase: 'finished', agent: 'claude', decision: decision(prompt) };
  return turnCard(
    newTurn({ sessionId: SESSION, id: newEventId(), source: 'editor', owner: null, prompt, ...usual, ...fields }),
    {
      activity: null,
      request: null,
      editedPlan: null,
      refusals: [],
      snapshots: fields.changes ? 'kept' : null,
      installed: ['claude', 'codex'],
      obstacle: null,
      advice: null,
      ...passing,
    },
  );
}

/** A turn that has run for five seconds. */
export function runningTurn(fields = {}, activity = {}) {
  const idle = { doing: null, text: '', waiting: null, retry: null, steering: [] };
  const card = turn({ phase: 'running', ...fields }, { activity: { ...idle, ...activity } });
  return { ...card, startedAt: Date.now() - 5000 };
}

export function decision(prompt: string, { spec = {}, ...fields } = {}) {
  const plain = passThrough(requestFor(prompt), 'A clear, local change.');
  return { ...plain, ...fields, spec: { ...plain.spec, ...spec } };
}

/** Each file is a path, or the fields of a changed file. */
export function changes(...files) {
  const usual = { change: 'modified', added: 3, removed: 1, by: 'turn' };
  const listed = files.map((file) => ({ ...usual, ...(typeof file === 'string' ? { path: file } : file) }));
  return Changes.parse({ files: listed, commits: [], leftOut: [], before: 'before', after: 'after' });
}

export const notice = (title: string, fields = {}) =>
  noticeCard({
    ...stamp({ sessionId: SESSION, id: newEventId() }),
    kind: 'notice',
    tone: 'info',
    title,
    lines: [],
    sections: [],
    actions: [],
    ...fields,
  });

/** A trusted folder with both agents, and an empty session. `session` and `offers` are merged into those. */
export function chatStatus({ session = {}, offers = {}, work = {}, ...fields } = {}) {
  const options = Object.entries({ auto: 'Claude Code (auto)', claude: 'Claude Code', codex: 'Codex' });
  return {
    blocked: null,
    folders: [{ name: 'project', path: '/project' }],
    folder: '/project',
    agent: { choice: 'auto', options: options.map(([value, label]) => ({ value, label })) },
    offers: offers && {
      agent: 'claude',
      isListed: true,
      isLive: false,
      problem: null,
      models: [{ id: 'sonnet', label: 'Sonnet' }],
      modes: ['ask', 'accept-edits', 'plan'],
      model: null,
      mode: null,
      commands: [],
      ...offers,
    },
    readiness: [],
    session: {
      id: SESSION,
      title: 'New session',
      turns: 0,
      carried: [],
      handoffGoal: null,
      plan: null,
      constraints: [],
      task: [],
      gone: [],
      passes: [],
      project: { path: '/project/.promptpilot/constraints.md', toAccept: null, problems: [] },
      thread: null,
      advice: null,
      ...session,
    },
    work: { sessions: [], rival: null, worktree: null, cleanedHooks: null, ...work },
    steers: null,
    ...fields,
  };
}

let stepCount = 0;

/** A step that has ended. */
export const step = (kind: string, fields = {}) => ({ kind, id: `step-${++stepCount}`, at: 1, endedAt: 2, ...fields });

export const commandStep = (command: string, fields = {}) =>
  step('command', { command, exitCode: 0, output: '', isBackground: false, ...fields });
