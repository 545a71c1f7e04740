// The cases of bench:hook for prompts and tool calls, as Claude Code starts their hooks.
import { spawnSync } from 'node:child_process';
import { readLooks } from '../../src/turn/watch/looks';
import { commandOf, entryOf, eventOf, install, stateOf, turnsOf } from '../hook/support';
import { prpt } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';

const RULES = ['Never edit package.json', 'Never touch migrations/', 'Never run git push'];
const EDIT = ['Edit', { file_path: 'src/m1/f1.ts' }];
const SCRIPT = ['Bash', { command: 'cd src && npm test -- --run > out.log 2>&1' }];

export async function turnCases() {
  const small = await projectOf(1000);
  const large = await projectOf(50_000);
  const cases = [
    {
      name: 'Before a command that only reads',
      run: small.tool('Bash', { command: 'cd src && grep -rn total . | head' }),
    },
    { name: 'Before an edit', run: small.tool(...EDIT) },
    { name: 'After an edit', run: small.after(...EDIT) },
    { name: 'Before a script, 1,000 files', run: small.tool(...SCRIPT) },
    { name: 'After a script, 1,000 files', run: small.after(...SCRIPT) },
    { name: 'Before a command that is refused', run: small.tool('Bash', { command: 'git push' }, true) },
    { name: 'A prompt, 1,000 files', run: small.prompt },
    { name: 'A prompt, 50,000 files', run: large.prompt, rounds: 9 },
  ];
  return { boxes: [small.box, large.box], cases };
}

/** A project with three constraints, and a thread that has had its first snapshot. */
async function projectOf(fileCount) {
  const files = Array.from({ length: fileCount }, (_, index) => [
    `src/m${index % 200}/f${index}.ts`,
    `export const a = ${index};\n`,
  ]);
  const box = createSandbox({ files: Object.fromEntries(files) });
  await install(box, { agents: ['claude'] });
  for (const rule of RULES) await prpt(box, ['constraints', '--add', rule]);

  function send(name, fields, command = entryOf(box, 'claude', name)) {
    const args = ['-c', command];
    const input = JSON.stringify(eventOf(box, name, fields));
    const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project };
    const start = performance.now();
    const { stdout } = spawnSync('/bin/sh', args, { cwd: box.project, env, input, encoding: 'utf8' });
    return { milliseconds: performance.now() - start, stdout };
  }

  let prompts = 0;
  function prompt() {
    const prompt_id = `prompt-${++prompts}`;
    box.write({ 'src/m0/f0.ts': `export const a = ${prompts};\n` });
    const result = send('UserPromptSubmit', { prompt_id, prompt: 'Add a tax field to the invoice, and test it.' });
    // A real turn has ended before the next prompt.
    send('Stop', { prompt_id });
    return { ...result, worked: turnsOf(box).at(-1).run.snapshot !== null };
  }

  function tool(tool_name, tool_input, isForbidden = false) {
    return () => {
      const result = send('PreToolUse', { tool_name, tool_input, tool_use_id: crypto.randomUUID() });
      return { ...result, worked: result.stdout.includes('refused') === isForbidden };
    };
  }

  function after(tool_name, tool_input) {
    return () => {
      const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
      send('PreToolUse', call);
      const entry = tool_name === 'Bash' ? commandOf(box, 'claude') : undefined;
      const result = send('PostToolUse', { ...call, tool_response: { stdout: 'ok', stderr: '' } }, entry);
      const look = readLooks({ ...turnsOf(box).at(-1), stateFolder: stateOf(box) }).at(-1);
      return { ...result, worked: look.step === call.tool_use_id && look.when === 'after' };
    };
  }

  send('SessionStart', { source: 'startup' });
  const { milliseconds, worked } = prompt();
  await waitFor('the first snapshot', () => prompt().worked, 600_000);
  console.log(
    `${fileCount} files: the first prompt took ${Math.round(milliseconds)} ms, ${worked ? 'with' : 'without'} its snapshot.`,
  );
  return { box, prompt, tool, after };
}
