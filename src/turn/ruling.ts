// What the user's words do to the constraints: which they add, lift or retire, and which then hold.
import type { Proposal } from '../constraints/proposal';
import { readPrompt } from '../constraints/read';
import { type Constraint, identityOf } from '../constraints/record';
import { isBareReply } from '../routing/offline/instant';
import type { ProjectRules } from '../session/constraints/project';
import { admitConstraints, endConstraints, standingIn } from '../session/constraints/standing';
import type { InForce } from '../session/context';
import type { Session } from '../session/session';
import { unique } from '../text/lists';
import { plural } from '../text/numbers';
import { pathInside } from '../workspace/paths';
import { type Effects, NO_EFFECTS } from './turn';

export interface Words {
  text: string;
  turnId: string;
  root: string;
  /** Paths in the words start here. */
  cwd: string;
  proposal: Proposal | null;
  /** The constraints of the task before these words. */
  task: Constraint[];
  /** For words that come during a turn: what that turn has done already. */
  earlier?: Effects;
}

export interface Ruling {
  session: Session;
  /** All that hold now: the project's, the session's and the task's, without the lifted ones. */
  holding: Constraint[];
  inForce: InForce;
  effects: Effects;
  warnings: string[];
}

export function rulingOn(words: Words, before: Session, project: ProjectRules): Ruling {
  const { text, turnId, root, proposal, earlier = NO_EFFECTS } = words;
  const goingOn = words.earlier || isBareReply(text) ? words.task : [];
  const known = [...project.applying, ...standingIn(before), ...goingOn];
  const folder = pathInside(root, words.cwd) ?? '';
  const found = readPrompt(text, { standing: known, turnId, folder, root, proposal, lastMessage: before.lastMessage });
  const { session, refused } = admitConstraints(endConstraints(before, found.retired, 'retired'), found.standing);

  const isRefused = (constraint: Constraint): boolean => refused.some((each) => each.text === constraint.text);
  const unlisted = found.standing.filter(isRefused).map((each): Constraint => ({ ...each, lasts: 'task' }));
  const task = [...goingOn.filter(({ id }) => !found.retired.includes(id)), ...found.task, ...unlisted];
  const named = (ids: string[]): Constraint[] => [...known, ...found.standing].filter(({ id }) => ids.includes(id));
  const effects = {
    adopted: quotes([...earlier.adopted, ...found.standing.filter((each) => !isRefused(each))]),
    suggested: unique([...earlier.suggested, ...found.suggested]),
    lifted: quotes([...earlier.lifted, ...named(found.lifted)]),
    retired: quotes([...earlier.retired, ...named(found.retired)]),
  };
  const holding = distinct([...project.applying, ...standingIn(session), ...task]).filter(
    ({ id }) => !effects.lifted.some((lifted) => lifted.id === id),
  );
  const stated = [...found.standing, ...found.task].map((each) => each.text);
  const warnings = [
    refused[0] &&
      `${plural(refused.length, 'constraint')} of this prompt will last for this task only. ${refused[0].reason}`,
    found.tooMany && 'This prompt has more rules than are taken from one prompt. The agent still reads them all.',
  ].filter((warning) => typeof warning === 'string');
  const lasting = holding.filter(({ lasts }) => lasts !== 'task');
  return { session, holding, effects, warnings, inForce: inForceOf(lasting, project, effects, stated) };
}

export function inForceOf(
  holding: Constraint[],
  project: ProjectRules,
  effects: Effects,
  stated: string[] = [],
): InForce {
  const isUnaccepted = ({ lasts }: Constraint): boolean => lasts === 'project' && !project.isAccepted;
  const texts = (constraints: { text: string }[]): string[] => constraints.map(({ text }) => text);
  return {
    own: texts(holding.filter((constraint) => !isUnaccepted(constraint))),
    unaccepted: texts(holding.filter(isUnaccepted)),
    stated,
    lifted: texts(effects.lifted),
  };
}

export function taskIn(holding: Constraint[]): Constraint[] {
  return holding.filter(({ lasts }) => lasts === 'task');
}

function quotes(constraints: Effects['adopted']): Effects['adopted'] {
  return [...new Map(constraints.map(({ id, text }) => [id, { id, text }])).values()];
}

/** A session's constraint that repeats one of the project's is still told and checked once. */
function distinct(constraints: Constraint[]): Constraint[] {
  const seen = new Set<string>();
  return constraints.filter(({ text }) => !seen.has(identityOf(text)) && seen.add(identityOf(text)));
}
