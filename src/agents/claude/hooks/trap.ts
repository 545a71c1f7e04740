// Failing commands never reach PostToolUse. SessionStart gives Claude Code's shell an EXIT trap instead, which
// starts the hook while the output is still in the file that Claude Code is about to read.

import { appendFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWritable } from '../../../workspace/paths';
import { type Environment, homeFolder } from '../../../workspace/state-folder';
import type { TrappedExit } from '../../hooks/dialect';
import { type JsonObject, type ShellOutput, textAt } from '../../hooks/output';
import { quoteForShell, runtimePaths } from '../../hooks/runtime';
import { findCapture, readCapture, refillStdout, rewriteCapture } from './capture';
import { newCopy } from './copy';
import { FAILURE_CHARACTERS, failureBytes, failureCut, INLINE_CHARACTERS } from './limits';

export const TRAP_MODE = 'claude-exit';

/** Claude Code puts "Exit code N" in front, inside the same limit. */
const EXIT_LINE_CHARACTERS = 20;
const MAX_BYTES_PER_CHARACTER = 3;
/** Claude Code takes exit code 1 from these as an answer, and passes their output to PostToolUse. */
const ANSWERS_WITH_ONE = /^\s*(?:grep|rg|find|diff|test|\[|git (?:diff|grep))\s/;

/** zsh shows no traps to a subshell such as `$(trap)`, so there they go through a temporary file, `=(:)`. */
const LIST_TRAPS =
  `if [ -z "\${ZSH_VERSION:-}" ]; then __promptpilot_traps=$(trap); ` +
  `else eval 'for __promptpilot_traps in =(:); do trap >|$__promptpilot_traps; __promptpilot_traps=$(<$__promptpilot_traps); done' 2>/dev/null; fi`;
/**
 * Our line goes before the command, and bash would count it in "line 1: …". It undoes an assignment to LINENO when
 * the command ends, except in the redirection of a group. The expansion is empty, and zsh skips it. In double quotes
 * macOS's bash 3.2 would expand it to a DEL character.
 */
const UNCOUNT_LINE = `{ :; } </dev/null\${BASH_VERSION:+\${BASH_VERSION:0:0*(LINENO-=1)}}`;

interface TrapCall {
  /** The project's folder in Claude Code's own storage. */
  transcripts: string;
  sessionId: string;
  exitCode: number;
  /** Everything that Claude Code gave the shell to run. */
  script: string;
}

export function setTrap(payload: JsonObject, project: string, env: Environment): void {
  if (!env.CLAUDE_ENV_FILE || process.platform === 'win32') return;
  const session = [dirname(textAt(payload, 'transcript_path')), textAt(payload, 'session_id')];
  const call = [runtimePaths(env).sh, TRAP_MODE, project, ...session, String(Date.now())].map(quoteForShell).join(' ');
  const home = `PROMPTPILOT_HOME=${quoteForShell(homeFolder(env))}`;
  const script = `"\${BASH_EXECUTION_STRING:-\${ZSH_EXECUTION_STRING:-}}"`;
  const run = `[ "$code" -eq 0 ] || ${home} /bin/sh ${call} "$code" ${script} || :`;
  const commands = [
    `__promptpilot_exit() { local code=$?; ${run}; return "$code"; }`,
    LIST_TRAPS,
    // Someone else's trap stays. The braces keep ours out of a `set -x` trace, and `&& :` out of an ERR trap.
    `case "\${__promptpilot_traps-EXIT}" in *EXIT*) ;; *) trap '{ __promptpilot_exit && :; } 2>/dev/null' EXIT ;; esac`,
    'unset __promptpilot_traps',
    UNCOUNT_LINE,
  ];
  appendFileSync(env.CLAUDE_ENV_FILE, `\n${commands.join('; ')}\n`);
}

export function readTrap(argv: string[]): TrappedExit | null {
  const [mode, project = '', transcripts = '', sessionId = '', setAt, exitCode, script = ''] = argv;
  if (mode !== TRAP_MODE) return null;
  const call = { transcripts, sessionId, exitCode: Number(exitCode), script };
  return {
    project,
    setAt: Number(setAt),
    output: (cwd, env, pid) => failedOutput(call, cwd, env, pid),
  };
}

/** Null when the output is not ours to look at: the command redirected it, or PostToolUse will get it. */
function failedOutput(call: TrapCall, cwd: string, env: Environment, pid: number | null): ShellOutput | null {
  const { transcripts, sessionId, exitCode, script } = call;
  const capture = findCapture(basename(transcripts), env, pid);
  if (!capture) return null;
  const command = commandIn(script);
  if (exitCode === 1 && ANSWERS_WITH_ONE.test(lastCommandOf(command))) return null;
  const { size } = statSync(capture);
  const start = readCapture(capture, Math.min(size, (INLINE_CHARACTERS + 1) * MAX_BYTES_PER_CHARACTER)).toString();
  const copy = newCopy(transcripts, sessionId);
  return {
    threadId: sessionId,
    command,
    cwd,
    exitCode,
    rawBytes: size,
    baselineBytes: failureBytes(start),
    replacement: {
      read: () => readCapture(capture, size),
      agentCuts: failureCut(start),
      limit: FAILURE_CHARACTERS - EXIT_LINE_CHARACTERS,
      opening: [],
      closing: copy.lines,
      copy: copy.path,
      deliver(text, raw) {
        copy.write(raw);
        if (isWritable(capture)) rewriteCapture(capture, size, Buffer.from(text));
        else refillStdout(raw, Buffer.from(text));
      },
    },
  };
}

/** The script ends in `&& eval '<command>' < /dev/null && pwd -P >| <file>`. One plain word has no quotes. */
export function commandIn(script: string): string {
  const marked = script.replaceAll(`'"'"'`, '\0');
  const body = marked.slice(0, Math.max(marked.lastIndexOf(' && pwd -P'), 0)).replace(/ < \/dev\/null$/, '');
  const lastWord = body.slice(body.lastIndexOf(' ') + 1);
  if (!body.endsWith("'") && body.endsWith(` eval ${lastWord}`)) return lastWord;
  const opening = body.lastIndexOf("'", body.length - 2);
  if (!body.endsWith("'") || !body.slice(0, opening).endsWith(' eval ')) {
    throw new Error('Claude Code ran the command in a way that this version does not know.');
  }
  return body.slice(opening + 1, -1).replaceAll('\0', "'");
}

function lastCommandOf(command: string): string {
  const unquoted = command.replace(/'[^']*'|"[^"]*"/g, "''").trim();
  return unquoted.split(/&&|[|;\n]/).at(-1) ?? '';
}
