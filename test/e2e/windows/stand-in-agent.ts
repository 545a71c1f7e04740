// Stands in for both agents, whose Windows programs do not start under Wine. It notes each turn that it is given.
import { appendFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const [, script, ...args] = process.argv;
const THREAD = '11111111-2222-4333-8444-555555555555';
const EVENTS = script.includes('codex')
  ? [
      { type: 'thread.started', thread_id: THREAD },
      { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } },
      { type: 'turn.completed' },
    ]
  : [
      { type: 'system', subtype: 'init', session_id: THREAD },
      { type: 'result', subtype: 'success', is_error: false, result: 'Done.' },
    ];

if (args[0] === '--version') console.log('0.1.0');
else if (['--help', 'auth', 'login', 'app-server'].includes(args[0])) process.exitCode = 1;
else {
  const input = await text(process.stdin);
  appendFileSync(
    process.env.STAND_IN_CALLS,
    `${JSON.stringify({ args, input, cwd: process.cwd(), pid: process.pid })}\n`,
  );
  if (input.includes('never finish')) setInterval(() => {}, 1000);
  else for (const event of EVENTS) process.stdout.write(`${JSON.stringify(event)}\r\n`);
}
