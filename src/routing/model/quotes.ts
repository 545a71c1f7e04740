// From the small model's quotes to the proposal that `readPrompt` checks.

import { identityOf } from '../../constraints/derive';
import type { Proposal } from '../../constraints/proposal';
import type { Quoted } from './formats';
import type { Mask } from './mask';

const MAX_QUOTES = 30;

export function proposalOf(quoted: Quoted[], standing: string[], mask: Mask): Proposal {
  const proposal: Proposal = { rules: [], lifts: [] };
  for (const { lifts, ...rule } of quoted.slice(0, MAX_QUOTES)) {
    const quote = mask.reveal(rule.quote);
    if (lifts.trim() === '') proposal.rules.push({ ...rule, quote });
    else {
      const constraint = meantBy(lifts, standing, mask);
      if (constraint) proposal.lifts.push({ constraint, quote, forGood: rule.lasts === 'always' });
    }
  }
  return proposal;
}

/** The model saw each standing rule masked, and perhaps only its start. */
function meantBy(shown: string, standing: string[], mask: Mask): string | undefined {
  const start = identityOf(shown.replace(/…\s*$/, ''));
  const seen = (text: string): string => identityOf(mask.hide(text));
  const meant = standing.filter((text) => start !== '' && seen(text).startsWith(start));
  return meant.length === 1 ? meant[0] : meant.find((text) => seen(text) === start);
}
