// One long turn, in which the scripted model reads a file at each step.
import { estimateTokens } from '../../../src/agents/tokens';

const FILE_BYTES = 8000;

export const partName = (number) => `src/part${number}.ts`;

export const sourceFile = (name) =>
  Array.from({ length: 400 }, (_, line) => `export const ${name}_${line} = ${line * 7919};\n`)
    .join('')
    .slice(0, FILE_BYTES);

export const partFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [partName(at + 1), sourceFile(`part${at + 1}`)]));

/** The agents go by the context that the model reports, so the report follows the size of the request. */
export const withUsage = (agent, reply) => (request) => ({
  ...reply,
  usage: { input: estimateTokens(request.raw, agent), cached: 0, written: 0, output: 50 },
});

export const readPart = (agent, number) => ({
  shell: `cat ${partName(number)}`,
  ...(agent === 'claude' && { thinking: `Reasoning about part ${number}.` }),
});

export const readParts = (agent, from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => readPart(agent, from + at));

const asksForSummary = ({ body }) =>
  /CONTEXT CHECKPOINT COMPACTION/.test(JSON.stringify((body.input ?? []).at(-1) ?? ''));

/** A request of Codex for a summary takes none of the replies. */
export function scriptTurn(model, agent, replies) {
  const left = [...replies];
  const answer = async (request) => {
    const next = asksForSummary(request) ? { text: 'A summary of the work so far.' } : left.shift();
    if (left.length > 0) model.script(answer);
    return withUsage(agent, typeof next === 'function' ? await next(request) : next)(request);
  };
  model.script(answer);
}
