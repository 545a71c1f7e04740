// What the user's words do to the constraints: which they add, lift or retire, and which then hold.

import { identityOf } from '../constraints/derive';
import { maskedConstraint } from '../constraints/masked';
import { listTargets, narrowed } from '../constraints/narrow';
import type { Proposal } from '../constraints/proposal';
import { readPrompt } from '../constraints/read';
import type { Constraint, Targets } from '../constraints/record';
import { isBareReply } from '../routing/offline/instant';
import { endPasses } from '../session/constraints/passes';
import type { ProjectRules } from '../session/constraints/project';
import { admitConstraints, endConstraints, standingIn } from '../session/constraints/standing';
import type { InForce } from '../session/context';
import type { Session } from '../session/session';
import { unique } from '../text/lists';
import { plural } from '../text/numbers';
import { secretsWith } from '../workspace/known-secrets';
import { pathInside } from '../workspace/paths';
import { maskRecord } from '../workspace/secrets';
import { type Effects, NO_EFFECTS } from './turn';

const EVERY_FILE = '**';

export interface Words {
  text: string;
  turnId: string;
  root: string;
  stateFolder: string;
  /** Paths in the words start here. */
  cwd: string;
  /** What the prompt box saw pasted. Undefined for words that were typed elsewhere. */
  pasted?: string[];
  proposal: Proposal | null;
  /** What `taskIn` gave for the task before these words. */
  task: Constraint[];
  /** For words that come during a turn: what that turn has done already. */
  earlier?: Effects;
  /** The words were ruled on before, and only the rules that the small model found in them are news. */
  isReread?: boolean;
}

export interface Ruling {
  session: Session;
  /** All that hold now: the project's, the session's and the task's, each without what is lifted. */
  holding: Constraint[];
  inForce: InForce;
  effects: Effects;
  warnings: string[];
}

export function ruleOnWords(words: Words, before: Session, project: ProjectRules): Ruling {
  const { text, turnId, root, pasted, proposal, earlier = NO_EFFECTS } = words;
  const goesOn = words.earlier !== undefined || isBareReply(text);
  const goingOn = goesOn ? words.task : [];
  const taskRules = goingOn.filter(({ lasts }) => lasts === 'task');
  const known = [...project.applying, ...standingIn(before), ...taskRules];
  const folder = pathInside(root, words.cwd) ?? '';
  const setting = { standing: known, turnId, folder, root, pasted, proposal, lastMessage: before.lastMessage };
  const read = withoutSecrets(readPrompt(text, setting), words);
  const ofNewRules = read.marks.filter((mark) => !known.some(({ id }) => id === mark.id));
  const found = words.isReread ? { ...read, retired: [], marks: ofNewRules } : read;
  // A project's constraint goes only when its line is taken out of the file.
  const retired = known.filter(({ id, lasts }) => lasts !== 'project' && found.retired.includes(id));
  const left = endConstraints(goesOn ? before : endPasses(before), found.retired, 'retired');
  const { session, refused } = admitConstraints(left, found.standing);

  const isRefused = (constraint: Constraint): boolean => refused.some((each) => each.text === constraint.text);
  const unlisted = found.standing.filter(isRefused).map((each): Constraint => ({ ...each, lasts: 'task' }));
  const task = [...found.task, ...unlisted, ...taskRules.filter((rule) => !retired.includes(rule))];
  const holding = distinct([...project.applying, ...standingIn(session), ...task]).map((rule) => {
    if (found.retired.includes(rule.id)) return narrowed(rule, { lifted: allOf(rule) });
    const mark = found.marks.find(({ id }) => id === rule.id);
    const earlierMarks = mark?.isRestated ? undefined : goingOn.find(({ id }) => id === rule.id);
    const isStated = !rule.confirmed && (mark?.isRestated || earlierMarks?.isStated);
    return narrowed(narrowed(isStated ? { ...rule, isStated } : rule, earlierMarks ?? {}), mark ?? {});
  });
  const effects = {
    adopted: quotes([...earlier.adopted, ...found.standing.filter((each) => !isRefused(each))]),
    suggested: unique([...earlier.suggested, ...found.suggested]),
    lifted: holding.flatMap(({ id, text, lifted }) => (lifted ? { id, text, only: onlyIn(lifted) } : [])),
    retired: quotes([...earlier.retired, ...retired]),
  };
  const stated = [...found.standing, ...found.task].map((each) => each.text);
  const warnings = [
    refused[0] &&
      `${plural(refused.length, 'constraint')} of this prompt will last for this task only. ${refused[0].reason}`,
    found.tooMany && 'This prompt has more rules than are taken from one prompt. The agent still reads them all.',
  ].filter((warning) => typeof warning === 'string');
  const lasting = holding.filter(({ lasts }) => lasts !== 'task');
  return { session, holding, effects, warnings, inForce: inForceOf(lasting, project, effects, stated) };
}

function withoutSecrets(read: ReturnType<typeof readPrompt>, { stateFolder, text }: Words): typeof read {
  const { standing, task, suggested } = read;
  if (standing.length + task.length + suggested.length === 0) return read;
  const known = secretsWith(stateFolder, text);
  const masked = (rules: Constraint[]): Constraint[] => rules.map((rule) => maskedConstraint(rule, known));
  return { ...read, standing: masked(standing), task: masked(task), suggested: maskRecord(suggested, known) };
}

export function inForceOf(
  holding: Constraint[],
  project: ProjectRules,
  effects: Effects,
  stated: string[] = [],
): InForce {
  const isUnaccepted = ({ lasts }: Constraint): boolean => lasts === 'project' && !project.isAccepted;
  const texts = (constraints: { text: string }[]): string[] => constraints.map(({ text }) => text);
  const whole = holding.filter(({ lifted }) => !lifted);
  return {
    own: texts(whole.filter((constraint) => !isUnaccepted(constraint))),
    unaccepted: texts(whole.filter(isUnaccepted)),
    stated,
    lifted: effects.lifted,
  };
}

/** What a bare reply goes on with: the task's own constraints, and those that it has stated, lifted or mentioned. */
export function taskIn(holding: Constraint[]): Constraint[] {
  return holding.filter((rule) => rule.lasts === 'task' || rule.lifted || rule.isMentioned || rule.isStated);
}

/** What the hooks cannot read from the session's list. */
export function boundIn(holding: Constraint[]): Constraint[] {
  return unique([...holding.filter(({ lasts }) => lasts === 'project'), ...taskIn(holding)]);
}

function allOf({ forbids, allows, isReadOnly }: Constraint): Targets {
  return allows.paths.length > 0 || isReadOnly ? { ...forbids, paths: [EVERY_FILE] } : forbids;
}

function onlyIn(lifted: Targets): string[] {
  return lifted.paths.includes(EVERY_FILE) ? [] : listTargets(lifted).map((each) => each.replace(/^\//, ''));
}

function quotes(constraints: Effects['adopted']): Effects['adopted'] {
  return [...new Map(constraints.map(({ id, text }) => [id, { id, text }])).values()];
}

/** A session's constraint that repeats one of the project's is still told and checked once. */
function distinct(constraints: Constraint[]): Constraint[] {
  const seen = new Set<string>();
  return constraints.filter(({ text }) => !seen.has(identityOf(text)) && seen.add(identityOf(text)));
}
