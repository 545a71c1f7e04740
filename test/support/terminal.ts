// What the editor gives the terminal slot, on a real pseudo-terminal with a real terminal emulator.
import { createRequire } from 'node:module';
import { spawn } from '@lydell/node-pty';
import { answerDialog, leaveDialog, waitFor } from './wait';

// Its exports cannot be imported the same way under both of tsx's loaders.
const xterm = createRequire(import.meta.url)('@xterm/headless');

export type TestTerminal = ReturnType<typeof startTerminal>;

/** `opened` lists the terminals, each with the command that it was given. */
export function createTerminals(env) {
  const opened: TestTerminal[] = [];
  return {
    opened,
    last: () => opened.at(-1),
    open(_name, command) {
      opened.push(startTerminal(command, env));
      return opened.at(-1);
    },
    find: async (pid) => opened.find((terminal) => terminal.pid === pid) ?? null,
    async closeAll() {
      for (const terminal of opened) terminal.dispose();
      await Promise.all(opened.map((terminal) => terminal.closed));
    },
  };
}

export function startTerminal(command, env) {
  const { shellPath, shellArgs, cwd } = command;
  const size = { cols: 140, rows: 40 };
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
  const pty = spawn(shellPath, shellArgs, { ...size, cwd, env: { ...env, ...command.env }, name: env.TERM });
  let open = true;
  pty.onData((data) => emulator.write(data));
  emulator.onData((data) => open && pty.write(data));
  const closed = new Promise<void>((resolve) => pty.onExit(() => resolve())).then(() => {
    open = false;
  });

  function screen() {
    const buffer = emulator.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true));
    return lines.join('\n').trim();
  }

  async function sees(pattern: RegExp) {
    await waitFor(`${pattern}`, () => pattern.test(screen()), 15_000).catch((error) => {
      throw new Error(`${error.message} on this screen:\n${screen()}`);
    });
  }

  return {
    command,
    pid: pty.pid,
    processId: Promise.resolve(pty.pid),
    closed,
    show() {},
    dispose: () => open && pty.kill('SIGHUP'),
    isOpen: () => open,
    screen,
    sees,
    press: (keys: string) => pty.write(keys),
    answer: (dialog: RegExp, keys: string) => answerDialog(dialog, screen, () => pty.write(keys)),
    leaveDialog: () =>
      leaveDialog(
        screen,
        () => pty.write('\x1b[B'),
        () => pty.write('\x1b'),
      ),
    /** Enters a line as the user would. */
    async submit(text: string) {
      pty.write(`\x1b[200~${text}\x1b[201~`);
      await waitFor(`"${text}" on the screen`, () => screen().includes(text));
      pty.write('\r');
    },
  };
}
