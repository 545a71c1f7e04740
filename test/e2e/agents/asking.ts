// Replies that make each agent ask the user, and a turn that has them.
import { waitFor } from '../../support/wait';
import { codexScript, setUp } from './set-up';

const claudeCall = (name, input) => ({ blocks: [{ type: 'tool_use', name, input }] });
const optionsOf = (labels) => labels.map((label) => ({ label, description: `Use ${label}.` }));

export const ASKS = {
  claude: {
    dialog: /Do you want to/,
    command: (command) => claudeCall('Bash', { command }),
    edit: (file_path, old_string, new_string) => claudeCall('Edit', { file_path, old_string, new_string }),
    question: (question, labels) =>
      claudeCall('AskUserQuestion', {
        questions: [{ question, header: 'Choice', multiSelect: false, options: optionsOf(labels) }],
      }),
    plan: (content) => [
      ({ raw }) => claudeCall('Write', { file_path: / (\/[^"\\`]*?\/plans\/[\w-]+\.md)/.exec(raw)?.[1], content }),
      claudeCall('ExitPlanMode', {}),
    ],
  },
  codex: {
    dialog: /Would you like to/,
    command: (cmd) =>
      codexScript(
        `exec_command(${JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'It needs to.' })})`,
      ),
    edit: (path, old, replacement) =>
      codexScript(
        `apply_patch(${JSON.stringify(`*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}\n+${replacement}\n*** End Patch`)})`,
      ),
    question: (question, labels) => ({
      blocks: [
        {
          type: 'function_call',
          name: 'request_user_input',
          arguments: JSON.stringify({
            questions: [{ id: 'choice', header: 'Choice', question, options: optionsOf(labels) }],
          }),
        },
      ],
    }),
    plan: (text) => [{ text: `Here is the plan.\n\n<proposed_plan>\n${text}\n</proposed_plan>` }],
  },
};

/** Starts a turn in the mode that asks for everything. `script` may be a function of the sandbox. */
export async function startAsking(id, script, more = {}) {
  const parts = await setUp(id, { files: { 'a.txt': 'one\n' } });
  parts.model.script(...(typeof script === 'function' ? script(parts) : script));
  let handle;

  function follow(start) {
    const slot = parts.newSlot();
    const [seen, taken] = [[], new Set()];
    const onActivity = ({ waiting }) => waiting?.request && seen.push(waiting.request);
    const outcome = start(slot, { onActivity, onLaunched: (launched) => (handle = launched) });
    async function nextRequest() {
      const request = await waitFor('a request', () => seen.find((each) => !taken.has(each.id))).catch((error) => {
        throw new Error(`${error.message} on this screen:\n${parts.terminals.last().screen()}`);
      });
      taken.add(request.id);
      return request;
    }
    return { slot, outcome, nextRequest };
  }

  const first = follow((slot, options) => slot.run(parts.request('go', { args: [], mode: 'ask', ...more }), options));
  function reload() {
    first.slot.dispose();
    return follow((slot, options) => slot.reattach(handle, options));
  }
  return { ...parts, ...first, reload, handle: () => handle };
}
