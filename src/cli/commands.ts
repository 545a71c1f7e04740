// The whole command line. Each command loads its own code when it runs, so that start-up stays quick.

import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { AGENT_IDS, ANY_AGENT, PROFILES } from '../agents/profiles';
import { NormalizerName } from '../routing/decision';
import { MemoryMode } from '../session/memory';
import { GROUPINGS } from '../telemetry/usage/groupings';
import { checkoutFor, inSessionFolder } from './workspace';

const EXAMPLES = `
Examples:
  prpt "Fix the failing auth test. Do not touch migrations."
  prpt --tool codex --tool-arg=-s --tool-arg=workspace-write add a health check
  prpt --dry-run --show-spec "make the importer faster"
  npm test 2>&1 | prpt "Fix this failure:" -
  prpt --auto --verify --json "Update the date library" > receipt.json

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 a clarifying question awaits an answer.`;

const IN_SESSION = ['--session <id>', 'the session to use (default: the current one)'] as const;

export function turnCommand(): Command {
  return withNormalizer(inFolder('prpt', `Route a prompt, run ${ANY_AGENT} on it, and print a receipt.`))
    .usage('[options] <prompt>\n       prpt <command> [options]')
    .argument('[prompt...]', 'the task; standard input is read when there is none, or after a final "-"')
    .addOption(toolOption('the agent (default: the first on PATH)'))
    .option('--tool-arg <arg>', 'an argument for the agent; repeat it for more', collect, [])
    .addOption(
      new Option('--memory <mode>', 'how earlier turns are carried').choices(MemoryMode.options).default('auto'),
    )
    .option(...IN_SESSION)
    .option('--image <file>', 'an image that goes with the prompt; repeat it for more', collect, [])
    .option('--rollover', 'go on in a fresh thread that is given the recent dialogue')
    .option('--dry-run', 'show the decision; launch nothing, and store only its cost')
    .option('--show-spec', 'print the ExecutionSpec')
    .option('--pass-through', 'forward the prompt as it is')
    .option('--let-slm-answer', 'let the small model answer a question itself')
    .option('--auto', 'never ask a clarifying question')
    .option('--verify', "run the project's tests after a turn that changed files")
    .option('--verify-command <command>', 'the test command; implies --verify (default: detected)')
    .option('--verify-retries <n>', 'how often a failure goes back to the agent', atLeast(0), 1)
    .option('--verify-timeout <seconds>', 'how long the tests may run', atLeast(1), 300)
    .option('--json', 'print one JSON object')
    .version(version)
    .addHelpText('after', () => `\nCommands:\n${commandList()}\n${EXAMPLES}`)
    .action(async (words, options) => (await import('./turn')).turn(words, await inSessionFolder(options)));
}

export function subcommands(): Command[] {
  const sessions = () => import('./sessions');
  const setup = () => import('./setup');
  const to = ['--to <file>', 'where to write (default: handoff.md in the project root)'] as const;
  const last = ['--last <n>', 'only the latest turns', atLeast(1)] as const;
  const json = ['--json', 'print one JSON object'] as const;
  const global = ['--global', 'for every project of this user'] as const;
  return [
    withNormalizer(inFolder('route', 'Route JSON lines from standard input, one decision a line')).action(
      async (options) => (await import('./route')).routeLines(options),
    ),
    command('compress', 'Compress shell output from standard input')
      .option('--command <command>', 'the command that printed it', '')
      .option('--exit-code <n>', 'how that command ended', atLeast(Number.MIN_SAFE_INTEGER))
      .action(async (options) => (await import('./compress')).compressInput(options)),
    inFolder('stats', 'Show routes, tokens and costs from the local log')
      .option(...last)
      .option(...json)
      .option('--clear', 'delete the log and the saved outputs')
      .action(async (options) => (await import('./stats')).showStats({ ...options, ...checkoutFor(options) })),
    inFolder('usage', "Show every project's tokens and costs, from the agents' own transcripts")
      .addOption(new Option('--by <what>', 'one row for each').choices(GROUPINGS).default('day'))
      .option('--since <date>', 'from this day on, such as 2026-03-09')
      .option('--session <id>', "only this one of the agents' sessions")
      .option(...json)
      .action(async (options) => (await import('./usage')).showUsage(checkoutFor(options), options)),
    withNormalizer(inFolder('replay', 'Show what recorded prompts and outputs would give now'))
      .option(...last)
      .option(...json)
      .option('--yes', 'spend on a model without asking')
      .action(async (options) => {
        const checkout = checkoutFor(options);
        const normalizer = await (await import('./normalizer')).normalizerFor(options);
        process.exitCode = await (await import('./replay')).runReplay({ ...options, ...checkout, normalizer });
      }),
    inFolder('constraints', 'List, add or drop standing constraints')
      .option('--add <text>', 'add one')
      .option('--project', 'add it to .promptpilot/constraints.md, for every session')
      .option('--accept', 'accept that file as it is now')
      .option('--bring', "bring the earlier session's constraints along")
      .option(...IN_SESSION)
      .option('--drop <n>', 'drop the one with this number', atLeast(1))
      .option(...json)
      .action(async (options) => (await import('./constraints')).constraintsCommand(options)),
    inFolder('show', 'Print a turn with its steps')
      .argument('[turn]', "the turn's id, or its start (default: the latest turn)")
      .option(...json)
      .action(async (turn, options) => (await import('./show')).showCommand(turn, options)),
    inFolder('checks', 'List, add or remove the checks that run after each turn')
      .option('--add <command>', 'add one; repeat it for more', collect, [])
      .option('--remove <n>', 'remove the one with this number', atLeast(1))
      .option(...json)
      .action(async (options) => (await import('./checks')).checksCommand(options)),
    inFolder('review', "Get a second opinion on the session's changes")
      .addOption(toolOption('the reviewer (default: the agent that did not make them)'))
      .option(...IN_SESSION)
      .option(...json)
      .action(async (options) => (await import('./review')).reviewCommand(options)),
    inFolder('undo', "Take back a turn's changes to files")
      .option('--turn <id>', 'the turn (default: the latest that changed files)')
      .option('--and-later', 'also the later turns of its session')
      .option('--rewind', 'the same, and take those turns out of the conversation')
      .option('--all', 'also the files that changed during a command which did not name them')
      .option('--file <path>', 'only this file or folder; repeat it for more', collect, [])
      .option('--force', 'overwrite later edits that clash; redo brings them back')
      .option(...json)
      .action(async (options) => (await import('./undo')).undoCommand(options)),
    inFolder('redo', 'Take back the latest undo')
      .option('--file <path>', 'only this file or folder; repeat it for more', collect, [])
      .option('--force', 'overwrite later edits that clash; undo brings them back')
      .option(...json)
      .action(async (options) => (await import('./undo')).redoCommand(options)),
    inFolder('sessions', 'List, switch, rename, merge or delete sessions')
      .option('--switch <id>', 'make it the current one')
      .option('--delete <id>', 'delete it for good')
      .option('--merge <id>', "bring a worktree session's work into the checkout that it came from")
      .option('--discard <id>', 'put its worktree away, unmerged')
      .option('--restore <id>', 'bring that worktree back')
      .option('--rename <title>', 'give the session a title')
      .option('--search <text>', 'only those with this in a prompt, a reply or a changed file')
      .option('--all', "every project's, with the agents' own threads; --switch then opens one")
      .option(...IN_SESSION)
      .option(...json)
      .action(async (options) => (await import('./history')).sessionsCommand(options)),
    inFolder('new-session', 'Start a new session; the earlier one stays in the history')
      .option('--worktree', 'give it a git worktree of its own, branched from HEAD')
      .addOption(inWorktree('--with-changes', 'copy your uncommitted changes into the worktree'))
      .addOption(inWorktree('--set-up <command>', 'run this in the worktree, and in later ones; "" forgets it'))
      .option(...json)
      .action(async (options) =>
        options.worktree
          ? (await import('./worktrees')).newWorktreeCommand(options)
          : (await sessions()).newSessionCommand(options),
      ),
    withNormalizer(inFolder('checkpoint', 'Write the session to handoff.md'))
      .option(...to)
      .option(...IN_SESSION)
      .option('--clear', 'start a new session afterwards')
      .action(async (options) => (await sessions()).checkpointCommand(options)),
    inFolder('bootstrap', 'Start a session from handoff.md')
      .option('--from <file>', 'what to read (default: handoff.md in the project root)')
      .option('--append', 'add to the current session')
      .option(...IN_SESSION)
      .option(...json)
      .action(async (options) => (await sessions()).bootstrapCommand(options)),
    withNormalizer(inFolder('restart', 'Checkpoint, then continue from the handoff in a fresh thread'))
      .option(...to)
      .option(...IN_SESSION)
      .action(async (options) => (await sessions()).restartCommand(options)),
    inFolder('install-hook', 'Install the hooks that record turns, enforce constraints and shorten output')
      .addOption(toolOption('the agent (default: each one on PATH)'))
      .option(...global)
      .option('--approve', "approve PromptPilot's own hooks in Codex, in place of its review")
      .option('--route', 'have the small model read prompts typed in the agent too, which spends your quota')
      .action(async (options) => (await setup()).installHook(options)),
    inFolder('uninstall-hook', 'Remove those hooks')
      .addOption(toolOption('the agent (default: both)'))
      .option(...global)
      .action(async (options) => (await setup()).uninstallHook(options)),
    withNormalizer(inFolder('doctor', 'Check the agents, the small model, the hooks and the state folder'))
      .addOption(toolOption('the agent that must work (default: the first on PATH)'))
      .option(...json)
      .action(async (options) => (await setup()).doctor(options)),
    withNormalizer(inFolder('setup', 'Install and approve the hooks after one question, then run those checks'))
      .addOption(toolOption('the agent that must work (default: the first on PATH)'))
      .option(...global)
      .option('--yes', 'install without asking, and approve nothing')
      .action(async (options) => (await setup()).setup(options)),
  ];
}

function command(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .configureHelp({ commandUsage: (own) => `${name === 'prpt' ? '' : 'prpt '}${name} ${own.usage()}` })
    .showHelpAfterError('Add --help for the options. A prompt that holds an option goes in quotes, or after "--".')
    .exitOverride();
}

function inFolder(name: string, description: string): Command {
  return command(name, description).option('--cwd <folder>', 'the folder to work in');
}

function withNormalizer(base: Command): Command {
  return base
    .addOption(new Option('--normalizer <name>', 'what routes prompts').choices(NormalizerName.options).default('slm'))
    .option('--model <id>', "the small model's id")
    .option('--base-url <url>', "the small model's endpoint, such as a local server")
    .option('--timeout <seconds>', 'how long to wait for the small model', atLeast(1));
}

function inWorktree(flags: string, description: string): Option {
  return new Option(flags, description).implies({ worktree: true });
}

function toolOption(description: string): Option {
  const names = AGENT_IDS.flatMap((id) => [...PROFILES[id].aliases, id]);
  return new Option('--tool <name>', description).choices(['auto', ...names]);
}

function commandList(): string {
  const rows = subcommands().map((each) => [each.name(), each.description()]);
  return [['preview', 'The same as --dry-run'], ...rows]
    .map(([name, text]) => `  ${name?.padEnd(16)}${text}`)
    .join('\n');
}

function collect(value: string, earlier: string[]): string[] {
  return [...earlier, value];
}

function atLeast(least: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number${least < 0 ? '' : ` of at least ${least}`}.`);
  };
}
