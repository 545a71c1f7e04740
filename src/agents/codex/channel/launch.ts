// How the user's arguments are shared out between the server and the terminal interface that attaches to it.
import { join } from 'node:path';
import type { ChannelPlan } from '../../channel';
import type { FirstMessage, TerminalLaunch } from '../../driver';

const LONG_NAMES: Record<string, string> = {
  '-c': '--config',
  '-m': '--model',
  '-s': '--sandbox',
  '-a': '--ask-for-approval',
  '-i': '--image',
  '--yolo': '--dangerously-bypass-approvals-and-sandbox',
};
const FOR_BOTH = ['--config', '--enable', '--disable'];
const WITH_VALUE = [...FOR_BOTH, '--model', '--sandbox', '--ask-for-approval', '--image'];
const PERMISSION_FLAGS: Record<string, Permissions> = {
  '--dangerously-bypass-approvals-and-sandbox': { sandbox: 'danger-full-access', approvalPolicy: 'never' },
  '--approve-for-me': { sandbox: 'workspace-write', approvalPolicy: 'on-request', approvalsReviewer: 'auto_review' },
};
const PERMISSION_KEYS: Record<string, keyof Permissions> = {
  '--sandbox': 'sandbox',
  '--ask-for-approval': 'approvalPolicy',
  sandbox_mode: 'sandbox',
  default_permissions: 'profile',
  approval_policy: 'approvalPolicy',
  approvals_reviewer: 'approvalsReviewer',
};
/** Any other argument, such as `--profile` or `--add-dir`, is refused or silently loses its effect. */
const SUPPORTED = [...WITH_VALUE, ...Object.keys(PERMISSION_FLAGS), '--no-alt-screen', '--search'];

export type Permissions = Partial<Record<'sandbox' | 'profile' | 'approvalPolicy' | 'approvalsReviewer', string>>;
type Option = [name: string, value?: string];

export const socketIn = (folder: string): string => join(folder, 'server.sock');
export const endMarkIn = (folder: string): string => join(folder, 'server-ended');

export function planServer(args: string[], launch: TerminalLaunch, first: FirstMessage, folder: string): ChannelPlan {
  const options = optionsIn(args);
  const unsupported = options.find(([name]) => !SUPPORTED.includes(name));
  if (unsupported) return { problem: `With the argument ${unsupported[0]}, Codex takes a follow-up only at launch.` };

  // An attached terminal refuses to change a resumed thread's permissions, so the first message has to.
  const isMoved = (option: Option): boolean => launch.resume !== null && permissionsOf(option) !== null;
  const waitsForChannel = first.isCommand || first.mode === 'plan' || options.some(isMoved);
  const forTerminal = options.filter((option) => !isMoved(option) && !(waitsForChannel && option[0] === '--image'));
  const words = (list: Option[]): string[] =>
    list.flatMap(([name, value]) => (value === undefined ? name : [name, value]));
  const socket = socketIn(folder);
  const server = {
    socket,
    endMark: endMarkIn(folder),
    args: ['app-server', ...words(options.filter(([name]) => FOR_BOTH.includes(name))), '--listen', `unix://${socket}`],
    terminalArgs: [
      ...(launch.resume ? ['resume', launch.resume] : []),
      ...words(forTerminal),
      ...['--remote', `unix://${socket}`, '--cd', first.cwd],
    ],
  };
  return { server, waitsForChannel };
}

export function permissionsIn(args: string[]): Permissions {
  return Object.assign({}, ...optionsIn(args).map(permissionsOf));
}

function permissionsOf([name, value = '']: Option): Permissions | null {
  const [, key = name, setting = value] = (name === '--config' && /^\s*([\w.]+)\s*=\s*(.*)$/s.exec(value)) || [];
  const member = PERMISSION_KEYS[key];
  if (member) return { [member]: setting.trim().replace(/^(["'])(.*)\1$/, '$2') };
  return PERMISSION_FLAGS[name] ?? (/^(sandbox_|permissions\b)/.test(key) ? {} : null);
}

function optionsIn(args: string[]): Option[] {
  const options: Option[] = [];
  for (const rest = [...args]; rest.length > 0; ) {
    const arg = rest.shift() ?? '';
    const [, written = arg, attached] = /^(--[^=]+)=(.*)$/s.exec(arg) ?? /^(-\w)=?(.+)$/s.exec(arg) ?? [];
    const name = LONG_NAMES[written] ?? written;
    options.push([name, attached ?? (WITH_VALUE.includes(name) ? rest.shift() : undefined)]);
  }
  return options;
}
