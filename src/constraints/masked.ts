import { type KnownSecrets, maskRecord } from '../workspace/secrets';
import type { Constraint } from './record';

/** A rule is stored and told without its secrets. In a forbidden command the mask stands for any value. */
export function maskedConstraint(rule: Constraint, known: KnownSecrets): Constraint {
  const { text, commands } = maskRecord({ text: rule.text, commands: rule.forbids.commands }, known);
  return { ...rule, text, forbids: { ...rule.forbids, commands } };
}
