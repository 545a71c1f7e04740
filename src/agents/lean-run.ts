// What the two agents share when they stand in for the small model, or review.
import { excerpt } from '../models/failures';
import { type ProgramOptions, type ProgramResult, runProgram } from '../workspace/run-program';
import { PROFILES } from './profiles';
import type { InstalledAgent } from './turn';

/** One option with its value, such as `['--effort', 'low']` or `['-c', 'web_search=disabled']`. */
export type Flag = string[];

export type Role = 'small model' | 'reviewer';

/**
 * Both agents exit at once on an option that their version does not know. The run is repeated without the lean flag
 * that the complaint names, so that every other one stays in force.
 */
export async function runLean(
  agent: InstalledAgent,
  flags: { required: string[]; lean: Flag[] },
  options: ProgramOptions,
): Promise<ProgramResult> {
  const result = await runProgram(agent.executable, [...flags.required, ...flags.lean.flat()], options);
  if (result.exitCode === 0 || result.stdout !== '') return result;
  const complaint = /^error\b.*(?:\nin .*)?/im.exec(result.stderr)?.[0] ?? '';
  const words = new Set(complaint.match(/[\w.-]+/g));
  const lean = flags.lean.filter((flag) => !namesOf(flag).some((name) => words.has(name)));
  return lean.length < flags.lean.length ? runLean(agent, { ...flags, lean }, options) : result;
}

/** Codex names a setting such as `a.b.c` by as much of it as it could not read. */
function namesOf([option = '', value = '']: Flag): string[] {
  if (option !== '-c' && option !== '--disable') return [option];
  const path = value.replace(/=.*/s, '').split('.');
  return [option, ...path.map((_, index) => path.slice(0, index + 1).join('.'))];
}

export function agentFailure(agent: InstalledAgent, message: string, role: Role): string {
  return `${agent.name} failed as the ${role} (${excerpt(message) || 'no message'}). ${nextStep(agent, message, role)}`;
}

function nextStep({ id, name }: InstalledAgent, message: string, role: Role): string {
  if (/\b40[13]\b|log(ged)? ?in|authenticat/i.test(message))
    return `Log in again with \`${PROFILES[id].loginCommand}\`.`;
  if (/\b429\b|(rate|usage) limit|quota/i.test(message)) return 'Wait for the limit to reset, or set an API key.';
  if (/\b5\d\d\b|high demand|overloaded/i.test(message)) return 'Try again later.';
  if (role === 'reviewer') return `Update ${name}, or run it by itself to see why.`;
  return `Check the model id and update ${name}, or choose another normalizer.`;
}
