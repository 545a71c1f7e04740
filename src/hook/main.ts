// The script that agents start after every shell command. Whatever goes wrong, it exits 0 and the output stands.
import { runHook } from './run';

function main(): boolean {
  try {
    return runHook(process.argv.slice(2), process.cwd(), process.env);
  } catch {
    // Not even the fault log can be written. The doctor checks the state folder itself.
    return false;
  }
}

/** Read by the starter that setup/hooks/code-cache.ts writes. */
export const shortened = main();
