import type { ServerLaunch } from '../channel';
import { mentionOf } from '../message';
import type { Handover } from './handover';
import type { RunFiles } from './run-folder';
import type { TerminalCommand } from './terminals';

interface Job {
  name: string;
  executable: string;
  args: string[];
  cwd: string;
  /** Null for a launch without a message. */
  handover: Handover | null;
  server: ServerLaunch | null;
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
export function jobScript(job: Job, files: RunFiles): string {
  const { name, executable, args, cwd, handover, server, storageVariable } = job;
  const prompt = quote(files.prompt);
  // The "x" keeps the shell from dropping trailing newlines.
  const [preparation, message] = {
    argument: [`set -- "$(cat ${prompt}; printf x)"; rm -f ${prompt}`, `-- "\${1%x}"`],
    input: [':', `< ${prompt}`],
    mention: [':', `-- ${quote(mentionOf(files.prompt))}`],
    none: [':', ''],
  }[handover ?? 'none'];
  const agent = (words: string[]): string => `${recorded(files.agentPid, [executable, ...words])} ${message}`;
  const run = server
    ? [
        ...serverLines(executable, server, files),
        `if [ -S ${quote(server.socket)} ]; then ${agent(server.terminalArgs)} 9>&-`,
        `else exec 9>&-; : > ${quote(server.endMark)}; ${agent(args)}; fi`,
      ]
    : [agent(args)];
  return [
    `echo $$ > ${quote(files.launcherPid)}`,
    `printf %s "$${storageVariable}" > ${quote(files.storage)}`,
    preparation,
    'trap : INT',
    `{ [ . -ef ${quote(cwd)} ] || cd ${quote(cwd)}; } && {`,
    ...run,
    '}',
    'set -- $?',
    // bash, which is sh on macOS, would report the server that is ended below, with its whole command line.
    'exec 9>&- 2>/dev/null',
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

function recorded(pidFile: string, command: string[]): string {
  return `/bin/sh -c 'echo $$ > "$0"; exec "$@"' ${[pidFile, ...command].map(quote).join(' ')}`;
}

/**
 * Starts the server and waits for it. A watchdog ends it when the lifeline closes, which happens however the launcher
 * ends. The first signal only asks the server to finish its turn, so it gets several.
 */
function serverLines(executable: string, { args, socket, endMark }: ServerLaunch, files: RunFiles): string[] {
  const [lifeline, ended] = [quote(files.lifeline), quote(endMark)];
  const detached = '< /dev/null > /dev/null 2>&1 &';
  return [
    `if mkfifo ${lifeline}; then`,
    `{ ${recorded(files.serverPid, [executable, ...args])}; : > ${ended}; } ${detached}`,
    `{ trap '' HUP; exec < ${lifeline}; until [ -s ${quote(files.serverPid)} ] || [ ! -p ${lifeline} ]; do sleep 0.02; done`,
    `set -- "$(cat ${quote(files.serverPid)})"; read -r _; [ -e ${ended} ] && exit`,
    `for _ in $(seq 30); do kill "$1" || exit; sleep 0.1; done; kill -KILL "$1"; } ${detached}`,
    `exec 9> ${lifeline}`,
    `for _ in $(seq 1000); do [ -S ${quote(socket)} ] || [ -e ${ended} ] && break; sleep 0.02; done`,
    'fi',
  ];
}
