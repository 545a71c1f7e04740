// `prpt checks`: the commands that run after every turn that changes code.
import { addChecks, detectChecks, projectChecks, removeCheck } from '../checks/project-checks';
import { messageOf } from '../workspace/errors';
import { printJson, printText, progress, UsageError } from './output';
import { checkoutFor, type FolderOptions } from './workspace';

interface ChecksOptions extends FolderOptions {
  add: string[];
  remove?: number;
  json?: boolean;
}

export async function checksCommand(options: ChecksOptions): Promise<void> {
  const { store, folder } = checkoutFor(options);
  if (options.remove !== undefined) {
    const command = projectChecks(store)[options.remove - 1];
    if (command === undefined) throw new UsageError(`There is no check ${options.remove}. "prpt checks" lists them.`);
    await removeCheck(store, command);
  }
  if (options.add.length > 0) {
    await addChecks(store, options.add).catch((error: unknown) => {
      throw new UsageError(`--add: ${messageOf(error)}`);
    });
  }
  const checks = projectChecks(store);
  const detected = (await detectChecks(folder)).filter((command) => !checks.includes(command));
  if (options.json) return printJson({ checks, detected });
  printText(checks.map((command, index) => `${index + 1}. ${command}`).join('\n') || 'This project has no checks.');
  for (const command of detected) progress(`Found, and not switched on: prpt checks --add "${command}"`, 'dim');
}
