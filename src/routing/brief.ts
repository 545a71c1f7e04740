// The one place where anything is put after the typed words.
import { oneLine } from '../text/clip';
import { inert } from '../text/inert';
import type { Decision, RouteRequest } from './decision';
import { findFacts } from './guard/facts';
import { summaryOf } from './spec';
import { assertSendable, typedText } from './typed';

const OURS = "PromptPilot's reading of the request above. Where they disagree, the user's words win.";
const THEIRS = 'The user edited this brief after typing the request above. Where they disagree, the brief wins.';
const TEST_FILE = /(?:^|\/)test_[^/]+\.\w+$|[._](?:test|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const OUR_TAG = /<(?=[\s/]{0,8}promptpilot-)/gi;
/** These could drive a terminal, or make an argument that no process can be started with. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}]/gu;
/** Leaves half of a record to the edit. */
const TYPED_IN_RECORD = 80;

/** A brief of ours is only text: it attaches nothing, runs nothing, and cannot close its own marks. */
export function withOurBrief(decision: Decision, typed: string, text: string): Decision {
  const brief = inert(text.replace(UNPRINTABLE, '').trim().replace(OUR_TAG, '&lt;'));
  return brief === '' ? decision : { ...decision, brief, forward: marked(typed, OURS, brief) };
}

/** A brief that the user edited goes as they wrote it. An empty one leaves the typed words alone. */
export function withBrief(decision: Decision, request: RouteRequest, text: string): Decision {
  if (decision.route === 'act' && text.trim() === (decision.brief ?? '').trim()) return decision;
  const typed = typedText(request);
  const brief = text.trim() === '' ? null : text;
  const forward = brief === null ? typed : marked(typed, THEIRS, brief);
  assertSendable(forward);
  const record = brief === null ? typed : `${oneLine(summaryOf(typed), TYPED_IN_RECORD)} — edited: ${brief}`;
  return {
    ...decision,
    route: 'act',
    reason: brief === null ? 'You removed the brief.' : 'You edited the brief.',
    spec: { ...decision.spec, memory_record: summaryOf(record) },
    question: null,
    options: [],
    answer: null,
    corrections: [],
    brief,
    forward,
  };
}

/** Only in the small model's own words: the list of files that we put after them asks for no test. */
export function testsNamedIn({ brief, spec, smallModel, namedTests }: Decision): string[] {
  if (!brief || !smallModel) return namedTests ?? [];
  return findFacts(spec.downstream_prompt)
    .filter(({ kind, text }) => (kind === 'test' || (kind === 'path' && TEST_FILE.test(text))) && brief.includes(text))
    .map(({ text }) => text);
}

function marked(typed: string, heading: string, brief: string): string {
  return `${typed}\n\n<promptpilot-brief>\n${heading}\n${brief}\n</promptpilot-brief>`;
}
