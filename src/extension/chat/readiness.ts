// What the welcome view lists: what is ready, and what is one click away.
import { DRIVERS } from '../../agents/drivers';
import { ANY_AGENT } from '../../agents/profiles';
import type { InstalledAgent } from '../../agents/turn';
import type { Normalizer } from '../../routing/normalizer';
import { hookState } from '../../setup/hooks/state';
import { forCard } from '../../setup/wording';
import { messageOf } from '../../workspace/errors';
import { actions } from '../problems';
import type { Readiness } from './box/messages';
import { type EditorFolder, mayRun } from './editor-folder';

/** `normalizer` is null while it is being looked for. */
export async function readinessOf(
  editorFolder: EditorFolder,
  agent: InstalledAgent | null,
  normalizer: Normalizer | null,
): Promise<Readiness[]> {
  return [
    { name: 'Agent', ...agentRow(agent) },
    { name: 'Hooks', ...(await hooksRow(editorFolder, agent)) },
    { name: 'Small model', ...smallModelRow(normalizer) },
  ];
}

type Row = Omit<Readiness, 'name'>;

function agentRow(agent: InstalledAgent | null): Row {
  if (!agent) return { state: 'missing', detail: `Needs ${ANY_AGENT}.`, actions: actions('installAgent') };
  return { state: 'ready', detail: `${agent.name} is installed.`, actions: [] };
}

async function hooksRow(editorFolder: EditorFolder, agent: InstalledAgent | null): Promise<Row> {
  if (!agent || !mayRun(editorFolder)) {
    return { state: 'optional', detail: 'They need an agent and a trusted folder.', actions: [] };
  }
  const { state, advice } = await hookState(agent.id, editorFolder.cwd, process.env).catch((error: unknown) => ({
    state: 'broken',
    advice: messageOf(error),
  }));
  if (!advice) return { state: 'ready', detail: `Installed for ${agent.name}.`, actions: [] };
  if (state === 'missing') {
    const gain = DRIVERS[agent.id].hooks.comeWithLaunch
      ? `shorten noisy output, and hold your rules when you start ${agent.name} yourself`
      : 'refuse edits that your rules forbid, and shorten noisy output';
    return { state: 'optional', detail: `They ${gain}.`, actions: actions('setUp') };
  }
  if (state === 'unapproved') {
    return {
      state: 'missing',
      detail: `${agent.name} skips them until you approve them.`,
      actions: actions('approveHooks'),
    };
  }
  return { state: 'missing', detail: forCard(advice, editorFolder.cwd, process.env), actions: actions('runDoctor') };
}

function smallModelRow(normalizer: Normalizer | null): Row {
  if (!normalizer) return { state: 'checking', detail: 'Looking for a key or a login…', actions: [] };
  const { description, problem, transport } = normalizer;
  if (transport) return { state: 'ready', detail: description, actions: actions('chooseSmallModel') };
  const next = actions('setApiKey', 'chooseSmallModel');
  return { state: problem ? 'missing' : 'optional', detail: problem ?? description, actions: next };
}
