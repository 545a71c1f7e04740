import { CommanderError } from 'commander';
import { useProxyVariables } from '../models/proxy';
import { hasCode, messageOf } from '../workspace/errors';
import { commandFor } from './dispatch';
import { EXIT, progress, UsageError } from './output';

// A reader that has seen enough, such as `head`, must not cost a running turn its record.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

async function main(): Promise<void> {
  useProxyVariables();
  const { command, args } = commandFor(process.argv.slice(2));
  await command.parseAsync(args, { from: 'user' });
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    return;
  }
  progress(`prpt: ${messageOf(error)}`, 'red');
  process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
});
