// The text of the launchers, which pick a hook by their first argument and start it without needing `node` on PATH.

import { basename, dirname } from 'node:path';
import { quoteForShell, runtimePaths } from '../../agents/hooks/runtime';
import { AGENT_IDS, PROFILES } from '../../agents/profiles';
import { type Environment, homeFolder } from '../../workspace/state-folder';

export const FORMAT = 3;
const HEADER = `PromptPilot hook launcher, format ${FORMAT}. Edits are overwritten.`;
/** A project's own Node settings must not load code into the hook, slow it down or make it write files. */
const CLEARED_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'NODE_V8_COVERAGE'];
const IS_RECENT = 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)';
/** The part of a folder's name that an update changes: a commit, a version or a snap's revision. */
const LAST_VERSION = /^(.*\/[^/]*?)(?:[0-9a-f]{40}|\d+\.\d+\.\d+|(?<=\/)\d+(?=\/))[^/]*(\/.*)$/;
const LAUNCH_FOLDER = AGENT_IDS.flatMap((id) => PROFILES[id].hooks.launchFolderVariable ?? []).reduce(
  (otherwise, variable) => `\${${variable}:-${otherwise}}`,
  '$PWD',
);
const USUAL_FOLDERS = '/opt/homebrew/bin /usr/local/bin';

export function shellLauncher(nodePath: string, env: Environment): string {
  const { scripts, noReadBans } = runtimePaths(env);
  const [, before, after] = LAST_VERSION.exec(nodePath) ?? [];
  const successors = before && after ? [`${quoteForShell(before)}*${quoteForShell(after)}`] : [];
  return `#!/bin/sh
# ${HEADER}
case \${1-} in
  check) script=${quoteForShell(scripts.check)} ;;
  read)
    script=${quoteForShell(scripts.check)}
    # No read is banned in this thread while its marker is newer than the two files that it names.
    marker=${quoteForShell(noReadBans)}/\${3-}
    [ -f "$marker" ] && { read -r thread && read -r session; } <"$marker" && [ -f "$thread" ] &&
      [ "$marker" -nt "$thread" ] && [ "$marker" -nt "$session" ] && exit 0 ;;
  turn) script=${quoteForShell(scripts.turn)} ;;
  *) script=${quoteForShell(scripts.compress)} ;;
esac
[ -f "$script" ] || exit 0
# An agent started by hand may not have the variable, and a relative value would follow the agent's cd.
case \${PROMPTPILOT_HOME-} in /* | ?:*) ;; *) PROMPTPILOT_HOME=${quoteForShell(homeFolder(env))} ;; esac
unset ${CLEARED_VARIABLES.join(' ')}
export PROMPTPILOT_HOME ELECTRON_RUN_AS_NODE=1
node=${quoteForShell(nodePath)}
[ -x "$node" ] && exec "$node" "$script" "$@"

# An update has moved that Node. Until PromptPilot next runs, take its successor, or any that is not the project's.
works() { [ -f "$node" ] && [ -x "$node" ] && "$node" -e '${IS_RECENT}' </dev/null >/dev/null; }
for node in ${successors.join(' ')}; do
  { [ -O "$node" ] || [ ! -w ${quoteForShell(dirname(`${before ?? ''}x`))} ]; } && works && exec "$node" "$script" "$@"
done
project=$PWD
while [ -n "$project" ] && [ "$project" != "\${HOME-}" ] && [ ! -e "$project/.git" ]; do project=\${project%/*}; done
case $project in '' | "\${HOME-}") project=${LAUNCH_FOLDER} ;; esac
[ "$project" = "\${HOME-}" ] && project=/dev/null
set -f
IFS=:
for folder in $PATH ${USUAL_FOLDERS}; do
  node=$folder/node
  case $node in "$project"/* | */node_modules/*) ;; /*) works && exec "$node" "$script" "$@" ;; esac
done
exit 0
`;
}

export function windowsLauncher(nodePath: string, env: Environment): string {
  const { scripts } = runtimePaths(env);
  const script = (path: string): string => `set "script=%~dp0${basename(path)}"`;
  return [
    '@echo off',
    `rem ${HEADER}`,
    'setlocal DisableDelayedExpansion',
    // This file is UTF-8, and cmd.exe reads it in the console's code page.
    'chcp 65001 >nul <nul',
    script(scripts.compress),
    `if "%~1"=="check" ${script(scripts.check)}`,
    `if "%~1"=="read" ${script(scripts.check)}`,
    `if "%~1"=="turn" ${script(scripts.turn)}`,
    'if not exist "%script%" exit /b 0',
    `set "node=${nodePath.replaceAll('%', '%%')}"`,
    // Unlike a bare `node`, this does not look in the current folder.
    'if not exist "%node%" for %%N in (node.exe) do set "node=%%~$PATH:N"',
    'if not exist "%node%" exit /b 0',
    'if not defined PROMPTPILOT_HOME set "PROMPTPILOT_HOME=%~dp0.."',
    ...CLEARED_VARIABLES.map((name) => `set "${name}="`),
    'set "ELECTRON_RUN_AS_NODE=1"',
    '"%node%" "%script%" %* 2>nul',
    'exit /b 0',
    '',
  ].join('\r\n');
}
