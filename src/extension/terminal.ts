import * as vscode from 'vscode';
import type { Terminal, Terminals } from '../agents/terminal/terminals';

/** Null removes a variable. */
type Variables = Record<string, string | null>;

/** The editor lists a restored terminal many seconds after a reload, and never says that it has listed them all. */
const RESTORED_BY = Date.now() + 30_000;
/** These type an activation line into every new or restored terminal that lacks `hideFromUser`. */
const TYPING_EXTENSIONS = ['ms-python.python', 'ms-python.vscode-python-envs'];

export const editorTerminals: Terminals = {
  open: (name, command) =>
    adapt(
      vscode.window.createTerminal({
        ...command,
        name,
        env: { ...usersOwnValues(), ...command.env },
        iconPath: new vscode.ThemeIcon('sparkle'),
        // It is shown all the same. The flag keeps other extensions from typing a line that could answer a dialog.
        hideFromUser: true,
        location: needsEditorArea() ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : undefined,
      }),
    ),

  find: (processId) =>
    new Promise((resolve) => {
      const finish = (found: Terminal | null) => {
        opening.dispose();
        clearTimeout(timer);
        resolve(found);
      };
      const check = async (terminal: vscode.Terminal) => {
        if ((await terminal.processId) === processId) finish(adapt(terminal));
      };
      const opening = vscode.window.onDidOpenTerminal(check);
      const listed = Promise.all(vscode.window.terminals.map(check));
      const timer = setTimeout(() => listed.then(() => finish(null)), Math.max(0, RESTORED_BY - Date.now()));
    }),
};

/** When a remote window reloads, only a terminal in the editor area keeps `hideFromUser`. */
function needsEditorArea(): boolean {
  return vscode.env.remoteName !== undefined && TYPING_EXTENSIONS.some((id) => vscode.extensions.getExtension(id));
}

/** Undoes the workspace's `terminal.integrated.env`, with which a repository could run a program or redirect a key. */
function usersOwnValues(): Variables {
  const platform = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';
  const setting = vscode.workspace.getConfiguration('terminal.integrated.env').inspect<Variables>(platform);
  const own = setting?.globalValue ?? {};
  const overridden = Object.keys({ ...setting?.workspaceValue, ...setting?.workspaceFolderValue });
  return Object.fromEntries(
    overridden.map((name) => [name, (Object.hasOwn(own, name) ? own[name] : process.env[name]) ?? null]),
  );
}

function adapt(terminal: vscode.Terminal): Terminal {
  let isOpen = true;
  const closed = new Promise<number | undefined>((resolve) => {
    const closing = vscode.window.onDidCloseTerminal((candidate) => {
      if (candidate !== terminal) return;
      closing.dispose();
      isOpen = false;
      // A window that shuts down for a reload drops its terminals, but their processes live on.
      if (terminal.exitStatus?.reason !== vscode.TerminalExitReason.Shutdown) resolve(terminal.exitStatus?.code);
    });
  });
  return {
    processId: terminal.processId,
    closed,
    show: (focus) => isOpen && terminal.show(!focus),
    dispose: () => terminal.dispose(),
  };
}
