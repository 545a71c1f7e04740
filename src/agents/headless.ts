import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../text/clip';
import { messageOf } from '../workspace/errors';
import { onAgentLines } from '../workspace/lines';
import { endProcessTree, signalOnOurDeath } from '../workspace/processes';
import { programBehind } from '../workspace/programs';
import { inScratchFolder } from '../workspace/run-program';
import type { Environment } from '../workspace/state-folder';
import type { HeadlessNews, Watcher, WatchStart } from './driver';
import { DRIVERS } from './drivers';
import { endedWith, newsReader, type OnEvent } from './events';
import { parseJson } from './files';
import { assertSendable } from './images';
import { archived, argsOf, explainError, failure, isArchived, markStart } from './launch';
import { mentionOf, messageFor } from './message';
import { type ObservedTurn, outcomeOf } from './observed-turn';
import { despitePluginBan } from './plugin-ban';
import type { AgentId, AgentOutcome, AgentRequest } from './turn';

interface HeadlessOptions {
  env: Environment;
  signal?: AbortSignal;
  onProgress?(line: string): void;
  onEvent?: OnEvent;
  onProcess?(pid: number): void;
}

/** `onPrinted` follows each printed event, once the agent has named its thread. */
type Listening = HeadlessOptions & { onPrinted(threadId: string): void };

interface Exit {
  code: number | undefined;
  signal: string | undefined;
  stderr: string;
  news: HeadlessNews;
}

const MAX_PROGRESS_LENGTH = 160;
const MAX_STDERR_LENGTH = 2000;
const DRAIN_MS = 2000;
/** A transcript is written in batches, and can lag behind the event that the agent prints. */
const READ_AGAIN_MS = 250;

/** Runs one turn without a terminal, under the user's own permission settings. Never rejects. */
export async function runHeadless(request: AgentRequest, options: HeadlessOptions): Promise<AgentOutcome> {
  const outcome = await despitePluginBan(request, options.env, (tried) => run(tried, options)).catch((error) =>
    failure(`Cannot run ${request.agent.name}: ${messageOf(error)}`),
  );
  options.onEvent?.(endedWith(request.agent.id, outcome));
  return outcome;
}

async function run(request: AgentRequest, options: HeadlessOptions): Promise<AgentOutcome> {
  await assertSendable(request.images ?? []);
  if (request.slashCommand) DRIVERS[request.agent.id].assertRunsCommands();
  if (await isArchived(request, options.env)) return archived(request);
  const transcript = followTranscript(request.agent.id, await markStart(request, options.env), options);
  if (options.signal?.aborted) return outcomeOf([], 'interrupted');
  const exit = await deliver(request, { ...options, onPrinted: transcript.readSoon });
  return conclude(request, exit, await transcript.readAll(), options.signal?.aborted ?? false);
}

function deliver(request: AgentRequest, options: Listening): Promise<Exit> {
  const driver = DRIVERS[request.agent.id];
  const message = messageFor({ ...request, images: [] }, driver);
  const fits = message.length <= driver.maxMessageLength;
  if (fits && !request.hooks && !request.rollsOver) return execute(request, message, null, options);
  return inScratchFolder(options.env, async (folder) => {
    const [file, plugin] = [join(folder, 'message.md'), join(folder, 'plugin')];
    const hasPlugin = await driver.writePlugin(plugin, request.hooks ?? null, null);
    if (!fits) await writeFile(file, message);
    const args = await argsOf(request, folder, options.env);
    return execute({ ...request, args }, fits ? message : mentionOf(file), hasPlugin ? plugin : null, options);
  });
}

async function execute(
  request: AgentRequest,
  message: string,
  plugin: string | null,
  options: Listening,
): Promise<Exit> {
  const { execa } = await import('execa');
  const driver = DRIVERS[request.agent.id];
  const { args, resume, images = [], model = null, mode = null } = request;
  const launch = { args, resume, images, plugin, choices: driver.choicesFor(model, mode) };
  const [program, ...leading] = (await programBehind(request.agent.executable, options.env)).command;
  const agent = execa(program, [...leading, ...driver.headlessArgs(launch)], {
    cwd: request.cwd,
    env: { ...options.env, ...(request.rollsOver && driver.pluginEnv), ...request.env },
    extendEnv: false,
    input: await driver.headlessInput(message, images),
    buffer: false,
    reject: false,
  });

  if (agent.pid) options.onProcess?.(agent.pid);

  const news: HeadlessNews = {};
  const take = (line: string): void => {
    const { progress = [], ...facts } = driver.readEvent(parseJson(line));
    Object.assign(news, facts);
    if (news.threadId) options.onPrinted(news.threadId);
    for (const step of progress) options.onProgress?.(oneLine(stripVTControlCharacters(step), MAX_PROGRESS_LENGTH));
  };
  onAgentLines(agent.stdout, take, (refusal) => options.onProgress?.(refusal));
  let stderr = '';
  agent.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  });
  // A process that the agent left behind can hold the pipes open for ever.
  const closePipes = () => [agent.stdout, agent.stderr].map((pipe) => pipe.destroy());
  agent.once('exit', () => setTimeout(closePipes, DRAIN_MS).unref());

  let stopping: Promise<void> | undefined;
  const stop = () => {
    if (agent.pid) stopping = endProcessTree(agent.pid);
  };
  if (options.signal?.aborted) stop();
  options.signal?.addEventListener('abort', stop);
  const callOff = agent.pid ? signalOnOurDeath(agent.pid, 'TERM') : null;
  const result = await agent;
  callOff?.();
  options.signal?.removeEventListener('abort', stop);
  await stopping;

  if (agent.pid === undefined) throw result.cause ?? result;
  return { code: result.exitCode, signal: result.signal, stderr: stripVTControlCharacters(stderr).trim(), news };
}

/** What the agent prints leaves out usage and subagents, so it only says when the transcript has more. */
function followTranscript(agent: AgentId, start: WatchStart, { env, onEvent, onProgress }: HeadlessOptions) {
  const readers: ReturnType<typeof newsReader>[] = [];
  let watcher: Watcher | undefined;
  let reading = Promise.resolve();
  let isDue = false;
  let timer: NodeJS.Timeout | undefined;

  async function read(): Promise<void> {
    isDue = false;
    await watcher?.poll(null);
    for (const [index, turn] of watcher?.turns.entries() ?? []) {
      readers[index] ??= newsReader(agent);
      // One run is one prompt, even if a background task wakes the agent within it.
      for (const event of readers[index](turn)) if (index === 0 || event.kind !== 'taken') onEvent?.(event);
    }
  }

  function readOnce(): void {
    // The last read meets a lasting fault too, and reports it.
    if (!isDue) reading = reading.then(read).catch(() => {});
    isDue = true;
  }

  return {
    readSoon(threadId: string): void {
      if (!watcher) {
        const from = { agent, threadId, promptId: null, seenBy: 'driver' } as const;
        onEvent?.({ ...from, kind: 'taken', prompt: null, isUsers: true, at: Date.now() });
        const thread = start.thread?.id === threadId ? start.thread : { id: threadId, offset: 0 };
        watcher = DRIVERS[agent].watch({ ...start, thread }, env);
        timer = setInterval(readOnce, READ_AGAIN_MS).unref();
      }
      readOnce();
    },
    async readAll(): Promise<readonly ObservedTurn[]> {
      clearInterval(timer);
      try {
        await reading.then(read);
        return watcher?.turns ?? [];
      } catch (error) {
        onProgress?.(`The usage is unknown, because the transcript cannot be read: ${messageOf(error)}`);
        return [];
      }
    },
  };
}

function conclude(request: AgentRequest, exit: Exit, turns: readonly ObservedTurn[], aborted: boolean): AgentOutcome {
  const { news } = exit;
  const finished = exit.code === 0 && news.completed && !news.error;
  const interrupted = aborted || exit.signal === 'SIGINT' || exit.code === 130;
  const status = interrupted ? 'interrupted' : finished ? 'finished' : 'failed';
  const recorded = outcomeOf(turns, status);
  return {
    ...recorded,
    threadId: news.threadId ?? null,
    lastMessage: news.lastMessage ?? recorded.lastMessage,
    quota: news.quota ?? recorded.quota,
    error: status === 'failed' ? causeOfFailure(request, exit) : null,
    resumeFailed:
      status === 'failed' && request.resume !== null && !news.threadId && exit.stderr.includes(request.resume),
    denied: news.denied ?? turns.find((turn) => turn.denied)?.denied ?? null,
  };
}

function causeOfFailure({ agent }: AgentRequest, { code, signal, stderr, news }: Exit): string {
  if (news.error) return explainError(agent.id, news.error);
  if (signal) return `${agent.name} was killed by ${signal} before it finished. Send the prompt again.`;
  if (stderr) return explainError(agent.id, stderr);
  return `${agent.name} exited with code ${code} before it finished. Run ${agent.executable} by itself to see why.`;
}
