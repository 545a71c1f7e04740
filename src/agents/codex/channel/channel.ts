import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../workspace/errors';
import type { Activity, Offers } from '../../activity';
import {
  type Acknowledgement,
  type Channel,
  type ChannelPlace,
  type Message,
  refused,
  splitCommand,
} from '../../channel';
import { AgentMode } from '../../turn';
import { type Connection, connect } from '../server/socket';
import { endMarkIn, permissionsIn, socketIn } from './launch';
import { COMMANDS, listOffers } from './offers';
import { Commands, ServerEvent, Started } from './protocol';
import { trackRequests } from './requests';
import { completeOnServer } from './small-model';
import { type Shown, trackThreads } from './threads';
import { modeOf, turnSettings } from './turn-settings';

const CHECK_MS = 20;
const OPENING_MS = 20_000;
const COMPACT_START_MS = 10_000;
const RECONNECT_MS = 15_000;

/** Talks to the app-server that the launch's terminal is attached to. */
export function openServer(place: ChannelPlace): Channel {
  let threads = trackThreads();
  let requests = trackRequests(place.cwd, place.onChange);
  let server: Connection | null = null;
  let triedAt = 0;
  let isClosed = false;
  let isUnreachable = false;
  let isFirstMessage = place.waitsForChannel;
  let models: Offers['models'] = [];
  let skills: Offers['commands'] = [];
  let listing: Promise<unknown> | null = null;
  /** The commands that earlier turns left running, which stopping a later turn leaves alone. */
  let spared: string[] | null = null;

  const isOpen = (): boolean => Boolean(server?.isOpen() && threads.shown());
  const isIdle = (): boolean => threads.status()?.type !== 'active';

  function onEvent(packet: unknown): void {
    requests.take(packet);
    const event = ServerEvent.safeParse(packet).data;
    if (event?.method === 'skills/changed') listing = null;
    else if (event) threads.take(event);
    if (event?.method === 'turn/completed') spared = null;
    if (event?.method === 'turn/completed' || event?.method === 'thread/status/changed') place.onChange();
  }

  async function list(connection: Connection): Promise<void> {
    ({ models, skills } = await listOffers(connection.call, place.cwd));
  }

  async function runningCommands(connection: Connection, threadId: string): Promise<string[]> {
    const { data } = Commands.parse(await connection.call('thread/backgroundTerminals/list', { threadId }));
    return data.map(({ processId }) => processId);
  }

  async function poll(): Promise<void> {
    const socket = socketIn(place.folder);
    if (!server?.isOpen() && !isClosed && Date.now() - triedAt > RECONNECT_MS && existsSync(socket)) {
      [threads, requests, triedAt] = [trackThreads(), trackRequests(place.cwd, place.onChange), Date.now()];
      server = await connect(socket, onEvent).catch(() => null);
      isUnreachable = server === null;
    }
    if (isClosed) server?.close();
    if (!server?.isOpen()) return;
    // A server that cannot answer has no thread to show, and so follow-ups go by a restart.
    await threads.discover(server).catch(() => {});
    const shown = threads.shown();
    if (!shown) return;
    await requests.findEdits(server);
    listing ??= list(server).catch(() => {});
    if (isIdle()) spared ??= await runningCommands(server, shown.id).catch(() => null);
  }

  async function send(message: Message, signal: AbortSignal): Promise<Acknowledgement> {
    // The terminal opens its thread only once the user is past its dialogs, such as for trust.
    const isStarting = (): boolean =>
      !isUnreachable && !existsSync(endMarkIn(place.folder)) && (triedAt === 0 || Date.now() - triedAt < OPENING_MS);
    while (isFirstMessage && !isOpen() && isStarting() && !signal.aborted) await sleep(CHECK_MS);
    while (isOpen() && !isIdle() && !signal.aborted) await sleep(CHECK_MS);
    const shown = threads.shown();
    if (!server || !shown || !isOpen() || signal.aborted) return refused('Codex has no server to take a follow-up.');
    if (!isFirstMessage && message.thread === null) return refused('Codex starts a fresh thread only at launch.');
    try {
      return await (message.isCommand ? runCommand(server, shown, message) : startTurn(server, shown, message));
    } catch (error) {
      return refused(`Codex turned the message away: ${messageOf(error)}.`);
    }
  }

  async function startTurn(connection: Connection, shown: Shown, message: Message): Promise<Acknowledgement> {
    const settings = turnSettings(message, shown, isFirstMessage ? permissionsIn(place.args()) : {});
    const input = inputOf(message.text, message.images);
    const answer = await connection.call('turn/start', { threadId: shown.id, input, ...settings });
    isFirstMessage = false;
    return { kind: 'taken', promptId: Started.parse(answer).turn.id };
  }

  async function runCommand(connection: Connection, shown: Shown, message: Message): Promise<Acknowledgement> {
    const { name, args } = splitCommand(message.text);
    const { id: threadId, turnId: earlier } = shown;
    if (name === 'plan' && args) return startTurn(connection, shown, { ...message, text: args, mode: 'plan' });
    if (name === 'plan') return { kind: 'rejected', reason: 'Write the task after /plan.' };
    if (name === 'review') {
      const target = args ? { type: 'custom', instructions: args } : { type: 'uncommittedChanges' };
      return {
        kind: 'taken',
        promptId: Started.parse(await connection.call('review/start', { threadId, target })).turn.id,
      };
    }
    if (name === 'compact') {
      if (!shown.settings) return { kind: 'answered', text: 'There is nothing to compact yet.' };
      await connection.call('thread/compact/start', { threadId });
      // A stop waits too: only a turn that is known can be interrupted.
      const deadline = Date.now() + COMPACT_START_MS;
      while (shown.turnId === earlier && connection.isOpen() && Date.now() < deadline) await sleep(CHECK_MS);
      if (shown.turnId && shown.turnId !== earlier) return { kind: 'taken', promptId: shown.turnId };
      return { kind: 'rejected', reason: 'Codex did not begin to compact. Type /compact in its terminal.' };
    }
    await (listing ?? list(connection));
    if (skills.some((skill) => skill.name === name)) {
      return startTurn(connection, shown, { ...message, text: `$${name} ${args}`.trim() });
    }
    return {
      kind: 'rejected',
      reason: `/${name} is no skill, and Codex runs such a command only if you type it in its terminal.`,
    };
  }

  function activity(): Partial<Activity> {
    const shown = threads.shown();
    if (!shown || !isOpen()) return {};
    const isWaiting = Boolean(threads.status()?.activeFlags.length);
    return {
      text: shown.text,
      retry: shown.retry,
      waiting: isWaiting ? { kind: 'approval', what: null } : null,
    };
  }

  return {
    poll,
    isOpen,
    isIdle,
    send,
    activity,
    request: () => (isOpen() ? requests.first() : null),
    async answer(id, answer) {
      if (server) await requests.answer(server, id, answer);
    },
    complete: (model, request) =>
      completeOnServer({ socket: socketIn(place.folder), folder: place.folder }, model, request),
    threadId: () => threads.shown()?.id ?? null,
    offers() {
      const shown = threads.shown();
      if (!shown || models.length === 0) return null;
      const { settings } = shown;
      const chosen = { model: settings?.model ?? shown.model, mode: settings && modeOf(settings) };
      return { models, modes: AgentMode.options, ...chosen, commands: [...COMMANDS, ...skills] };
    },
    async steer(expectedTurnId, text, images, signal) {
      const [shown, id] = [threads.shown(), randomUUID()];
      if (!server || !shown?.settings) return false;
      const params = { threadId: shown.id, expectedTurnId, input: inputOf(text, images), clientUserMessageId: id };
      if (!(await server.call('turn/steer', params).catch(() => null))) return false;
      while (!shown.entered.has(id) && isOpen() && !isIdle() && !signal.aborted) await sleep(CHECK_MS);
      return shown.entered.has(id);
    },
    async interrupt(turnId) {
      const [connection, threadId, kept] = [server, threads.shown()?.id, spared ?? []];
      if (!connection || !threadId || threads.hasActiveSubagent()) return false;
      await connection.call('turn/interrupt', { threadId, turnId });
      for (const processId of await runningCommands(connection, threadId)) {
        if (!kept.includes(processId))
          await connection.call('thread/backgroundTerminals/terminate', { threadId, processId });
      }
      spared = (await runningCommands(connection, threadId)).filter((processId) => kept.includes(processId));
      return true;
    },
    runsNothing: () => isOpen() && isIdle() && spared?.length === 0 && !threads.hasActiveSubagent(),
    close() {
      isClosed = true;
      server?.close();
    },
  };
}

function inputOf(text: string, images: string[]): object[] {
  return [...images.map((path) => ({ type: 'localImage', path })), { type: 'text', text }];
}
