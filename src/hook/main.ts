// What the launcher starts: the agent's resident process, or a process for one call. Whatever goes wrong, the agent goes on.
import { readFileSync, writeFileSync } from 'node:fs';
import { RESIDENT_COMMAND, UNANSWERED_VARIABLE } from '../agents/hooks/runtime';
import { BACKGROUND_COMMAND } from './background';
import { giveUpOn, resumePaused, timeOf } from './resident/files';
import { serveCall } from './roles';

async function main(args: string[]): Promise<void> {
  const [command, ...rest] = args;
  if (command === RESIDENT_COMMAND) return (await import('./resident/serve')).serve(rest[0] ?? '');
  if (command === BACKGROUND_COMMAND) return (await import('./turn/jobs')).runJob(rest, process.cwd(), process.env);

  const { [UNANSWERED_VARIABLE]: unanswered, ...env } = process.env;
  // Read before anything can fail, so that the agent never writes into a closed pipe.
  const text = readFileSync(0, 'utf8');
  const at = unanswered ? timeOf(unanswered) : Math.floor(performance.timeOrigin);
  if (unanswered) giveUpOn(unanswered);
  else resumePaused(env);
  await serveCall({
    args,
    text,
    cwd: process.cwd(),
    env,
    at,
    launcherPid: null,
    isRepeat: Boolean(unanswered),
    reply: (answer) => answer && writeFileSync(1, JSON.stringify(answer)),
    handBack: () => false,
    earlierWork: async () => {},
  });
}

// The agent waits for this process, so a snapshot that was given up must not keep it alive.
void main(process.argv.slice(2))
  .catch(() => {})
  .then(() => process.exit());
