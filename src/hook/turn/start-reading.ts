// With `routeInAgent`, the small model reads a typed prompt in a process of its own, while the agent works.

import { existsSync } from 'node:fs';
import { runtimePaths } from '../../agents/hooks/runtime';
import { digestOf } from '../../agents/message';
import { isAgentCommand, isBareReply } from '../../routing/offline/instant';
import { bindingOf } from '../../session/constraints/enforcement';
import { beginReading, isBeingRead } from '../../session/reading';
import type { Checkout } from '../../turn/checkout';
import { readTurn } from '../../turn/turn-store';
import type { HookEvent } from '../event';
import { startDetached } from './detached';

export function startReading({ agent, threadId, subagentId, prompt }: HookEvent, checkout: Checkout): void {
  const { stateFolder, store, settings, env } = checkout;
  if (!settings.routeInAgent || settings.normalizer === 'heuristic' || subagentId || !prompt?.isUsers) return;
  if (isAgentCommand(prompt.text) || isBareReply(prompt.text)) return;
  const binding = bindingOf(stateFolder, agent, threadId);
  const turn = binding?.turnId && readTurn(store, { sessionId: binding.sessionId, id: binding.turnId });
  // Steering has another digest, and a prompt that we sent has none.
  if (!turn || turn.run?.typedDigest !== digestOf(prompt.text) || turn.isReadLate) return;
  const { reader } = runtimePaths(env);
  if (isBeingRead({ ...turn, stateFolder }) || !existsSync(reader)) return;
  beginReading({ ...turn, stateFolder });
  startDetached(checkout, [reader, turn.sessionId, turn.id]);
}
