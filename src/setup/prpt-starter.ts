// A `prpt` that needs no install: a script that starts the extension's own copy on the editor's Node.
import { join } from 'node:path';
import { quoteForShell } from '../agents/hooks/runtime';
import { replaceFile } from '../workspace/replace-file';
import { makePrivateFolder } from '../workspace/state-folder';

export interface PrptCopy {
  /** Node, or an Electron program that can act as Node. */
  nodePath: string;
  /** The built dist/prpt.cjs. */
  script: string;
}

const MOVED = 'An update has moved prpt. Open the PromptPilot view, and try again.';

export async function writePrptStarter(folder: string, copy: PrptCopy): Promise<void> {
  makePrivateFolder(folder);
  // Git Bash on Windows runs this one too.
  await replaceFile(join(folder, 'prpt'), shellStarter(copy), 0o700);
  if (process.platform === 'win32') await replaceFile(join(folder, 'prpt.cmd'), windowsStarter(copy));
}

export function shellStarter({ nodePath, script }: PrptCopy): string {
  const [node, file] = [nodePath, script].map(quoteForShell);
  return `#!/bin/sh
[ -x ${node} ] && [ -f ${file} ] && ELECTRON_RUN_AS_NODE=1 exec ${node} ${file} "$@"
echo '${MOVED}' >&2
exit 1
`;
}

/** The file is UTF-8, and cmd.exe reads it in the console's code page. */
function windowsStarter({ nodePath, script }: PrptCopy): string {
  const set = (name: string, path: string): string => `set "prpt_${name}=${path.replaceAll('%', '%%')}"`;
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    'chcp 65001 >nul <nul',
    set('node', nodePath),
    set('script', script),
    'if not exist "%prpt_node%" goto moved',
    'if not exist "%prpt_script%" goto moved',
    'set "ELECTRON_RUN_AS_NODE=1"',
    '"%prpt_node%" "%prpt_script%" %*',
    'exit /b %errorlevel%',
    ':moved',
    `echo ${MOVED} 1>&2`,
    'exit /b 1',
    '',
  ].join('\r\n');
}
