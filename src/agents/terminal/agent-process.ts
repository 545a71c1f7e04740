import { rm } from 'node:fs/promises';
import { endProcessTree, isProcessAlive } from '../../workspace/processes';
import { liveProcess, numberIn, type RunFiles } from './run-folder';
import type { Terminal, Terminals } from './terminals';

export type ProcessState =
  | { kind: 'starting' }
  | { kind: 'running'; pid: number; serverPid: number | null }
  /** Without a code, the terminal was closed. */
  | { kind: 'ended'; code: number | null }
  | { kind: 'never-started' };

/** The agent's process and the terminal around it. */
export interface AgentProcess {
  state(): Promise<ProcessState>;
  /** Ends the agent and what it started. The terminal stays, so that its text can be read. */
  end(): Promise<void>;
  show(): void;
  closeTerminal(): void;
  isTerminalClosed(): boolean;
  /** Its terminal belongs to a window that is gone, so nobody can see it or answer it. */
  isHidden(): boolean;
}

const START_TIMEOUT_MS = 60_000;

export function processInTerminal(files: RunFiles, terminal: Terminal): AgentProcess {
  return trackProcess(files, Promise.resolve(terminal), false);
}

/** After a reload the process is checked at once, whereas its terminal can take many seconds to come back. */
export async function recoverProcess(files: RunFiles, terminals: Terminals): Promise<AgentProcess> {
  const launcher = await liveProcess(files, 'launcherPid');
  // A job that no terminal has taken yet must not run unwatched.
  if (!launcher) await rm(files.job, { force: true });
  return trackProcess(files, launcher ? terminals.find(launcher) : Promise.resolve(null), !launcher);
}

function trackProcess(files: RunFiles, finding: Promise<Terminal | null>, isGone: boolean): AgentProcess {
  const openedAt = Date.now();
  const hasLauncher = process.platform !== 'win32';
  const withTerminal = (use: (terminal: Terminal) => unknown) => void finding.then((found) => found && use(found));
  let closed: { code: number | undefined } | null = isGone ? { code: undefined } : null;
  let pid: number | null = null;
  let serverPid: number | null = null;
  let launcher: number | null = null;
  let endedEarly = isGone;
  let isHidden = false;
  void finding.then((found) => {
    isHidden = found === null;
  });
  withTerminal(async (terminal) => {
    closed = { code: await terminal.closed };
  });
  withTerminal(async (terminal) => {
    if (!hasLauncher) pid = (await terminal.processId) ?? null;
  });

  async function state(): Promise<ProcessState> {
    launcher ??= await numberIn(files.launcherPid);
    if (!pid) {
      pid = await numberIn(files.agentPid);
      serverPid = pid && (await liveProcess(files, 'serverPid'));
    }
    if (launcher && !isProcessAlive(launcher)) closed ??= { code: undefined };
    const wasClosed = closed;
    const code = await numberIn(files.exitCode);
    if (code !== null) return { kind: 'ended', code };
    if (wasClosed && !hasLauncher) return { kind: 'ended', code: wasClosed.code ?? null };
    if (endedEarly || (wasClosed && launcher)) return { kind: 'ended', code: null };
    if (pid) return { kind: 'running', pid, serverPid };
    return { kind: wasClosed || Date.now() - openedAt > START_TIMEOUT_MS ? 'never-started' : 'starting' };
  }

  return {
    state,
    async end() {
      await rm(files.job, { force: true });
      const now = await state();
      if (now.kind === 'starting') withTerminal((terminal) => terminal.dispose());
      const pids = [now.kind === 'running' ? now.pid : null, await liveProcess(files, 'serverPid')];
      await Promise.all(pids.map((member) => member && endProcessTree(member)));
      endedEarly = true;
    },
    show: () => withTerminal((terminal) => terminal.show(true)),
    closeTerminal: () => withTerminal((terminal) => terminal.dispose()),
    isTerminalClosed: () => closed !== null,
    isHidden: () => isHidden,
  };
}
