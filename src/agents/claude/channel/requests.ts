// What the mod reports of a dialog as a request to the user, and the user's answer as Claude Code's decision.
import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { parseJson, textOf } from '../../files';

import { type Answer, type Approval, type Asked, approvalOf, type UserRequest } from '../../requests';
import { PERMISSION_MODES } from '../modes';
import type { Decision, ModRequest } from './letters';

const Reported = z.object({
  id: z.string(),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  suggestions: z.array(z.unknown()),
}) satisfies z.ZodType<ModRequest>;

const Questions = z.array(
  z.object({
    question: z.string(),
    options: z.array(z.object({ label: z.string(), description: z.string().catch('') })),
    multiSelect: z.boolean().catch(false),
  }),
);

const destination = z.enum(['session', 'cliArg', 'localSettings', 'projectSettings', 'userSettings']);
const Rule = z.object({ toolName: z.string(), ruleContent: z.string().optional() });
const Suggestions = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('addRules'), behavior: z.literal('allow'), rules: z.array(Rule), destination }),
    z.object({ type: z.literal('addDirectories'), directories: z.array(z.string()), destination }),
    z.object({ type: z.literal('setMode'), mode: z.literal('acceptEdits'), destination }),
  ]),
);

const LASTS = {
  session: 'during this session',
  cliArg: 'during this session',
  localSettings: 'in this project',
  projectSettings: "in this project's shared settings",
  userSettings: 'in all projects',
};

const MAX_COMPARED_BYTES = 2_000_000;
const MAX_DIFFERING_LINES = 2000;

export interface OpenRequest {
  /** As the mod wrote it. */
  json: string;
  reported: ModRequest;
  shown: UserRequest;
}

export async function requestIn(json: string): Promise<OpenRequest | null> {
  const reported = Reported.safeParse(parseJson(json)).data;
  return reported
    ? { json, reported, shown: { ...(await askedBy(reported)), id: createHash('sha256').update(json).digest('hex') } }
    : null;
}

async function askedBy({ tool, input, suggestions }: ModRequest): Promise<Asked> {
  const text = (key: string): string | undefined => (typeof input[key] === 'string' ? input[key] : undefined);
  const questions = tool === 'AskUserQuestion' && Questions.safeParse(input.questions).data;
  if (questions) {
    return {
      kind: 'question',
      questions: questions.map(({ multiSelect, ...rest }) => ({ ...rest, isMultiple: multiSelect, isSecret: false })),
    };
  }
  if (tool === 'ExitPlanMode') return { kind: 'plan', text: text('plan') ?? '' };

  const always = wordsFor(suggestions);
  const [command, path] = [text('command'), text('file_path')];
  if (tool === 'Bash' && command !== undefined) {
    const notes = [text('description'), input.dangerouslyDisableSandbox ? 'It would run outside the sandbox.' : ''];
    return approvalOf({ code: command, notes: notes.flatMap((note) => note || []), always });
  }
  if (tool === 'Write' && path) {
    const before = await presentText(path);
    const notes = before === null ? ['It replaces all that is there now.'] : [];
    return approvalOf({ edits: [await editOf(path, before ?? '', text('content') ?? '')], notes, always });
  }
  if (tool === 'Edit' && path) {
    const [old = '', replacement = ''] = [text('old_string'), text('new_string')];
    const whole = (await presentText(path)) ?? '';
    const after = input.replace_all ? whole.replaceAll(old, () => replacement) : whole.replace(old, () => replacement);
    if (after !== whole) return approvalOf({ edits: [await editOf(path, whole, after)], always });
    const notes = input.replace_all ? ['It replaces every occurrence.'] : [];
    return approvalOf({ edits: [await editOf(path, old, replacement)], notes, always });
  }
  return approvalOf({ title: `Use ${tool}?`, code: JSON.stringify(input, null, 2), always });
}

/** Empty for a new file, and null for one that is too large to compare, or cannot be read. */
async function presentText(path: string): Promise<string | null> {
  const file = await stat(path).catch(() => null);
  if (!file) return '';
  return file.isFile() && file.size <= MAX_COMPARED_BYTES ? textOf(path).catch(() => null) : null;
}

async function editOf(path: string, before: string, after: string): Promise<Approval['edits'][number]> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MAX_DIFFERING_LINES });
  const marked = (sign: string, text: string): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
  return { path, diff: (lines ?? [...marked('-', before), ...marked('+', after)]).join('\n') };
}

/** Null unless all that Claude Code suggests can be put into words. */
function wordsFor(suggestions: unknown[]): string | null {
  const parts = Suggestions.safeParse(suggestions).data?.map((suggestion) => {
    const lasts = LASTS[suggestion.destination];
    if (suggestion.type === 'setMode') return `Allow all edits ${lasts}`;
    if (suggestion.type === 'addDirectories') return `Allow access to ${suggestion.directories.join(', ')} ${lasts}`;
    const rules = suggestion.rules.map(
      ({ toolName, ruleContent }) => toolName + (ruleContent ? `(${ruleContent})` : ''),
    );
    return `Don't ask again for ${rules.join(', ')} ${lasts}`;
  });
  return parts?.join('. ') || null;
}

/** Null for an answer that does not fit the request. */
export function decisionOf({ reported: { input, suggestions }, shown }: OpenRequest, answer: Answer): Decision | null {
  if (answer.kind === 'deny') return { behavior: 'deny', message: denial(answer.reason.trim()) };
  if (answer.kind === 'reply' && shown.kind === 'question') {
    const answers = shown.questions.map(({ question }, index) => [question, answer.answers[index]?.join(', ') ?? '']);
    return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } };
  }
  if (answer.kind === 'approve' && shown.kind === 'plan') {
    const updatedPermissions = [{ type: 'setMode', mode: PERMISSION_MODES[answer.mode], destination: 'session' }];
    return { behavior: 'allow', updatedInput: { ...input, plan: answer.text }, updatedPermissions };
  }
  if (shown.kind !== 'approval') return null;
  if (answer.kind === 'always' && shown.always) return { behavior: 'allow', updatedPermissions: suggestions };
  return answer.kind === 'allow' ? { behavior: 'allow' } : null;
}

/** In the words of Claude Code's own dialog, which the model knows, and by which a transcript's reader knows a reason. */
function denial(reason: string): string {
  const refusal = "The user doesn't want to proceed with this tool use.";
  return reason ? `${refusal} To tell you how to proceed, the user said:\n${reason}` : refusal;
}
