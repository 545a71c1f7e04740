// A step's part in the small model's reading of a typed prompt: it waits for the rules, and carries the brief.
import { effectsOfCall } from '../../constraints/check';
import { bindingOf } from '../../session/constraints/enforcement';
import { awaitReading, endReading, type Findings, isBeingRead, takeFindings } from '../../session/reading';
import { type HookEvent, unlessUnwritable } from '../event';

const TOO_SLOW = 'PromptPilot: the small model is still reading your prompt, so this step goes without its rules.';
const NO_FINDINGS: Findings = { brief: null, line: null };

export async function findingsFor(event: HookEvent): Promise<Findings> {
  const { stateFolder, agent, threadId, subagentId, settings, name, tool, cwd } = event;
  const binding = settings.routeInAgent && name === 'PreToolUse' && bindingOf(stateFolder, agent, threadId);
  if (!binding || binding.turnId === null || !tool?.call) return NO_FINDINGS;
  const turn = { stateFolder, sessionId: binding.sessionId, id: binding.turnId };
  if (isBeingRead(turn) && settings.enforceConstraints) {
    const { reach, runs } = effectsOfCall(tool.call, cwd);
    // A push writes no file here.
    const mayChange = reach !== 'nothing' || runs.some(({ words }) => words.includes('push'));
    if (mayChange && !(await awaitReading(turn, event.at))) {
      // The reader may have died, so no later step waits.
      unlessUnwritable(event, () => endReading(turn), undefined);
      return { brief: null, line: TOO_SLOW };
    }
  }
  return (
    (!subagentId && unlessUnwritable(event, () => takeFindings(turn, tool.id ?? `${event.at}`), null)) || NO_FINDINGS
  );
}
