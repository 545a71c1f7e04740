// The script that agents start after every shell command. Whatever goes wrong, it exits 0 and the output stands.
import { runHook } from './run';

try {
  runHook(process.argv.slice(2), process.cwd(), process.env);
} catch {
  // Not even the fault log can be written. The doctor checks the state folder itself.
}
