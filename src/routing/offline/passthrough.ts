// Tasks to which nothing is added. A miss costs little: the offline brief only gives the paths of files that were named.
import { phrases } from '../../text/cues';

const TOPICS = Object.entries({
  'production data': phrases(`
    prod production drop_(?:\\S+_){0,3}(?:table|column|database) purge backfill force[-_]push\\w* irreversible downtime
  `),
  security: phrases(`
    vulnerab\\w+ cve-\\d+ xss csrf ssrf injection (?:en|de)crypt\\w* (?:signing|private|api|access)_keys? secrets? credentials? oauth2? jwts? iam
  `),
  billing: phrases('charg(?:ed|ing) billed refund\\w* prorat\\w+ payouts? payroll stripe'),
  'legal text or compliance': phrases(
    'gdpr hipaa ccpa pci pii legal(?:ly)? compliance terms_of_service privacy_policy',
  ),
  'a public contract': phrases('breaking_change proto(?:buf)? wire_format public_(?:api|schema|sdk)'),
});
const EXACT_WORDING = phrases('verbatim exactly precisely word[-_]for[-_]word as[-_]is');
const LONG_PROMPT_CHARS = 1200;
const MANY_FACTS = 8;
const MANY_LINES = 4;

/** What is at stake, or null. `task` is the prompt without its constraints: "keep the public API" risks nothing. */
export function riskOf(task: string): string | null {
  return TOPICS.find(([, words]) => words.test(task.replace(/\s+/g, ' ')))?.[0] ?? null;
}

/** Why the prompt's own wording is the specification, or null. */
export function whyExact(prompt: string, facts: number): string | null {
  if (EXACT_WORDING.test(prompt)) return 'It asks for exact wording.';
  const isDense = facts >= MANY_FACTS || prompt.split('\n').length >= MANY_LINES;
  return isDense || prompt.length > LONG_PROMPT_CHARS ? 'It is already a detailed specification.' : null;
}
