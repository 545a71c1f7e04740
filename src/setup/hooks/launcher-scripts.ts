// The text of the launchers, which start the hook's program without needing `node` on PATH.

import { basename, dirname } from 'node:path';
import { quoteForShell, RESIDENT_COMMAND, runtimePaths } from '../../agents/hooks/runtime';
import { AGENT_IDS, PROFILES } from '../../agents/profiles';
import { type Environment, homeFolder } from '../../workspace/state-folder';
import { ASK_RESIDENT } from './ask-resident';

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
  const [, before, after] = LAST_VERSION.exec(nodePath) ?? [];
  const successors = before && after ? [`${quoteForShell(before)}*${quoteForShell(after)}`] : [];
  const { script, residents } = runtimePaths(env);
  return `#!/bin/sh
# ${HEADER}
script=${quoteForShell(script)}
residents=${quoteForShell(residents)}
node=${quoteForShell(nodePath)}
[ -f "$script" ] || exit 0
# An agent started by hand may not have the variable, and a relative value would follow the agent's cd.
case \${PROMPTPILOT_HOME-} in /* | ?:*) ;; *) PROMPTPILOT_HOME=${quoteForShell(homeFolder(env))} ;; esac
unset ${CLEARED_VARIABLES.join(' ')}
export PROMPTPILOT_HOME ELECTRON_RUN_AS_NODE=1

# An update can move that Node. Until PromptPilot next runs, take its successor, or any that is not the project's.
works() { [ -f "$node" ] && [ -x "$node" ] && "$node" -e '${IS_RECENT}' </dev/null >/dev/null; }
find_node() {
  [ -x "$node" ] && return
  for node in ${successors.join(' ')}; do
    { [ -O "$node" ] || [ ! -w ${quoteForShell(dirname(`${before ?? ''}x`))} ]; } && works && return
  done
  project=$PWD
  while [ -n "$project" ] && [ "$project" != "\${HOME-}" ] && [ ! -e "$project/.git" ]; do project=\${project%/*}; done
  case $project in '' | "\${HOME-}") project=${LAUNCH_FOLDER} ;; esac
  [ "$project" = "\${HOME-}" ] && project=/dev/null
  set -f
  IFS=:
  for folder in $PATH ${USUAL_FOLDERS}; do
    node=$folder/node
    case $node in "$project"/* | */node_modules/*) ;; /*) works && return ;; esac
  done
  exit 0
}
start_resident() {
  find_node
  "$node" "$script" ${RESIDENT_COMMAND} "$resident" </dev/null >/dev/null 2>&1 &
}

${ASK_RESIDENT}
find_node
printf %s "$event" | "$node" "$script" "$@"
exit 0
`;
}

export function windowsLauncher(nodePath: string, env: Environment): string {
  return [
    '@echo off',
    `rem ${HEADER}`,
    'setlocal DisableDelayedExpansion',
    // This file is UTF-8, and cmd.exe reads it in the console's code page.
    'chcp 65001 >nul <nul',
    `set "script=%~dp0${basename(runtimePaths(env).script)}"`,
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
