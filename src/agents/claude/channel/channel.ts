import { randomUUID } from 'node:crypto';
import type { FSWatcher } from 'node:fs';
import { hasMention, needsOwnTurn } from '../../../text/mentions';
import type { Activity, Offers } from '../../activity';
import { lastValueOf } from '../../arguments';
import {
  type Acknowledgement,
  type Channel,
  type ChannelPlace,
  type Message,
  refused,
  splitCommand,
} from '../../channel';
import { AgentMode, type AgentOutcome } from '../../turn';
import { PERMISSION_MODES } from '../modes';
import { describeCall } from '../transcript/content';
import {
  type ModOffers,
  type ModState,
  post,
  REQUESTS_FILE,
  readOffers,
  readQuota,
  readRequests,
  readState,
  watchFile,
  withdrawAll,
} from './mailbox';
import { decisionOf, type OpenRequest, requestIn } from './requests';
import { completeInMod } from './small-model';

const STOP_MS = 5000;
const OTHER_MODE = 'Claude Code takes that mode only at launch.';
const GUARDED = "Your organisation's Claude Code takes a mention, an image, a mode or a fresh thread only at launch.";

/** Talks to the mod that the launch's plugin loads into Claude Code. */
export function openMod(place: ChannelPlace): Channel {
  const { folder, args, signer } = place;
  let request: OpenRequest | null = null;
  let watcher: FSWatcher | null = null;
  let state: ModState | null = null;
  let offered: ModOffers | null = null;
  let quota: AgentOutcome['quota'] = null;
  let isNew = true;

  async function poll(): Promise<void> {
    if (isNew) await withdrawAll(folder);
    if (isNew) watcher = watchFile(folder, REQUESTS_FILE, place.onChange);
    isNew = false;
    [state, offered, quota] = await Promise.all([readState(folder), readOffers(folder), readQuota(folder)]);
    // This window has lost the key that the launch was given, so the mod would take nothing from it.
    if (state?.publicKey !== signer.publicKey) state = null;
    const [json] = state ? await readRequests(folder) : [];
    if (json !== request?.json) request = json === undefined ? null : await requestIn(json);
  }

  const mode = (): AgentMode | null => AgentMode.options.find((each) => PERMISSION_MODES[each] === state?.mode) ?? null;
  /** The mod knows the model's full id only, whereas the user picks among aliases. */
  const model = (): string | null =>
    lastValueOf(args(), '--model') ??
    offered?.models.find((alias) => offered?.model.includes(`-${alias}-`)) ??
    offered?.model ??
    null;

  async function send(message: Message, signal: AbortSignal): Promise<Acknowledgement> {
    const { id, text, isCommand } = message;
    if (!state)
      return refused('Claude Code did not load the mod that takes follow-ups. It may be too old, or have hooks off.');
    if (message.model && message.model !== model()) return refused('Claude Code takes another model only at launch.');
    const typed = splitCommand(text);
    const command = isCommand ? { command: typed.name, args: typed.args } : null;
    const letter = { id, text, command, isFresh: message.thread === null, hasMentions: hasMention(text) };
    const answer = await post(
      place,
      'start',
      { ...letter, mode: message.mode && PERMISSION_MODES[message.mode] },
      signal,
    );
    if (answer?.dropped === 'mode') return refused(OTHER_MODE);
    if (answer?.dropped === 'guard') return refused(GUARDED);
    if (answer?.promptId) return { kind: 'taken', promptId: answer.promptId };
    if (answer?.done !== undefined) return { kind: 'answered', text: answer.done || null };
    if (isCommand && answer?.failed?.includes('no command named')) {
      return { kind: 'rejected', reason: `Claude Code has no command /${typed.name}.` };
    }
    if (!answer) return refused('Claude Code did not pick the message up.');
    return refused('Claude Code turned the message away, as it does after Esc.');
  }

  function activity(): Partial<Activity> {
    if (!state) return {};
    const { text, calls, asking, retries, limit } = state;
    const call = asking ?? Object.values(calls).at(-1);
    const retry = {
      message: limit ? 'The usage limit is reached.' : 'The request to the model failed.',
      attempt: retries,
      resetsAt: Date.parse(limit?.resetsAt ?? '') || null,
    };
    return { text, doing: call ? describeCall(call) : null, retry: retries > 0 ? retry : null };
  }

  return {
    poll,
    send,
    activity,
    complete: (model, request) => completeInMod(place, model, request),
    quota: () => quota,
    isOpen: () => state !== null,
    threadId: () => null,
    isIdle: () => state?.status === 'idle',
    offers: (): Offers | null =>
      offered && {
        models: offered.models.map((id) => ({ id, label: id })),
        modes: AgentMode.options,
        model: model(),
        mode: mode(),
        commands: offered.commands,
      },
    async steer(_promptId, text, images, signal) {
      if (needsOwnTurn(text, images)) return false;
      return (await post(place, 'steer', { id: randomUUID(), text }, signal))?.done !== undefined;
    },
    interrupt: async () =>
      (await post(place, 'stop', { id: randomUUID() }, AbortSignal.timeout(STOP_MS)))?.done !== undefined,
    request: () => request?.shown ?? null,
    async answer(id, answer) {
      const decision = request?.shown.id === id && decisionOf(request, answer);
      if (!request || !decision) return;
      const letter = { id: randomUUID(), request: request.json, decision };
      const receipt = await post(place, 'answer', letter, AbortSignal.timeout(STOP_MS));
      if (!receipt) throw new Error('Claude Code did not pick the answer up. Answer it in its terminal.');
    },
    close: () => watcher?.close(),
  };
}
