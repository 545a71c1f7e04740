import { mentionOf } from '../message';
import type { Delivery } from './delivery';
import type { RunFiles } from './run-folder';
import type { TerminalCommand } from './terminals';

interface Job {
  name: string;
  executable: string;
  args: string[];
  cwd: string;
  delivery: Delivery;
  storageVariable: string;
}

/** One shell word. It never holds "${", which the editor would replace with one of its variables. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`).replaceAll('${', () => "$''{")}'`;
}

/** Taking the job by renaming it makes it run once, even when the editor relaunches or revives the terminal. */
export function launcherCommand(files: RunFiles, cwd: string): TerminalCommand {
  const taken = quote(`${files.job}.taken`);
  return {
    shellPath: '/bin/sh',
    shellArgs: ['-c', `mv ${quote(files.job)} ${taken} 2>/dev/null || exit 0; . ${taken}`],
    cwd: cwd.includes('${') ? undefined : cwd,
    isTransient: false,
  };
}

/** The script holds no prompt text. It sets no variable either, as that could change one that the user exported. */
export function jobScript({ name, executable, args, cwd, delivery, storageVariable }: Job, files: RunFiles): string {
  const prompt = quote(files.prompt);
  // The "x" keeps the shell from dropping trailing newlines.
  const [preparation, message] = {
    argument: [`set -- "$(cat ${prompt}; printf x)"; rm -f ${prompt}`, `-- "\${1%x}"`],
    input: [':', `< ${prompt}`],
    mention: [':', `-- ${quote(mentionOf(files.prompt))}`],
  }[delivery];
  const recordPidAndRun = `/bin/sh -c 'echo $$ > "$0"; exec "$@"' ${quote(files.agentPid)}`;
  return [
    `echo $$ > ${quote(files.launcherPid)}`,
    `printf %s "$${storageVariable}" > ${quote(files.storage)}`,
    preparation,
    'trap : INT',
    `{ [ . -ef ${quote(cwd)} ] || cd ${quote(cwd)}; } &&`,
    `${recordPidAndRun} ${[executable, ...args].map(quote).join(' ')} ${message}`,
    'set -- $?',
    `echo "$1" > ${quote(files.exitCode)}`,
    // Killing a wrapper script leaves the real agent running in our process group.
    `trap '' HUP; kill -HUP -$$ 2>/dev/null; trap - HUP`,
    // A killed agent leaves the terminal in raw mode, with mouse reports on.
    String.raw`stty sane; printf '\033[?1000l\033[?1002l\033[?1003l\033[?1004l\033[<u\033[?25h'`,
    String.raw`printf '\n%s exited with code %s. Press Enter to close.' ${quote(name)} "$1"`,
    'read -r _',
    '',
  ].join('\n');
}
