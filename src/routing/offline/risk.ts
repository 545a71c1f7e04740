// Work where a changed word could cost money, data or trust. A risky word in a harmless task is not such work.
import { type Matcher, phrases, wordSet } from '../../text/cues';
import { isIn, wordsIn } from './vocabulary';

interface Topic {
  name: string;
  /** Wording that is risky wherever it stands. */
  certain: Matcher;
  /** A subject that is risky only when something of consequence is done to it, or happens to it. */
  subject: Matcher;
  consequence: Matcher;
}

const TOPICS: Topic[] = [
  {
    name: 'production data',
    certain: phrases(`
      (?:prod|production|live)_(?:\\w+_)?(?:db|databases?|data|tables?|migrations?|clusters?|buckets?|postgres|mysql|redis|replica|system|traffic|records|customers?)
      (?:to|on|against|from)_(?:prod|production) drop_(?:the_)?(?:\\S+_){0,2}(?:table|database) truncate_(?:the_)?(?:\\S+_)?table rm_-rf
      force[-_]push\\w* push_(?:--force|-f) (?:rewrite|purge|scrub)_(?:\\w+_){0,4}history filter-(?:repo|branch) terraform_(?:apply|destroy)
      irreversible can'?t_be_undone data_loss (?:zero|no|without)[-_]downtime no_(?:backups?|undo|versioning) cut_?over (?:point|switch|change|update)_the_dns (?:\\d+m|million)_(?:rows|records) fail_?over roll_?back_.{0,30}(?:release|deploy\\w*) (?:all|every)_(?:of_)?(?:our_|the_)?customers?'?_(?:emails|data|records|addresses)
    `),
    subject: phrases(
      "prod production (?:customer|user|patient)s?'?[-_](?:data|records|accounts|uploads|rows) accounts buckets? backups snapshots tenants?",
    ),
    consequence: phrases(
      'delet\\w+ purg\\w+ wip\\w+ drop\\w* truncat\\w+ backfill\\w* migrat\\w+ restor\\w+ merge deploy\\w* roll_?back down outage anonymi\\w+ overwrit\\w+ public rotate hotfix dns primary_key columns? replicas? schema reindex\\w* rows',
    ),
  },
  {
    name: 'security',
    certain: phrases(`
      vulnerab\\w+ cve-\\d+ xss csrf ssrf idor rce (?:sql|command|shell)_?injection injectable (?:path|directory)_traversal open_redirect exploit\\w*
      pen_?test\\w* security_(?:hole|issue|audit|review|fix|bug|flaw|report|team|groups?|incident) privilege_escalation session_fixation timing_attack attackers?
      (?:other|another|each_other)_?(?:user|tenant|customer|people|org|account)(?:'s|s'?) someone_else'?s constant[-_]time (?:en|de)crypt\\w* iam
      (?:ownership|authori[sz]ation|access[-_]control|permission)_checks? impersonat\\w+ httponly unsaniti[sz]ed user_input_.{0,40}(?:sql|query|shell|eval|html)
      anyone_can_(?!see_that) (?:pushed|committed)_.{0,30}(?:key|secret|token|password|credential)s? brute[-_]?forc\\w+ credential_stuffing [hre]s256 script_tags?_(?:through|gets?)
      (?:disable|skip|turn_off|bypass)_(?:the_)?(?:ssl|tls|cert\\w*|auth\\w*|signature) (?:card|social_security|bank_account|passport)_numbers ssns? (?:don'?t|doesn'?t|never|not)_(?:check|verify)_(?:the_)?(?:role|permission|owner|token|signature)s?
      grant_.{0,40}(?:read|write|access|admin|privileges)
      row[-_]level_security account_takeover without_(?:logging_in|being_logged_in|auth\\w*)
    `),
    subject: phrases(`
      passwords? secrets? credentials? (?:api|signing|private|ssh|access|aws|secret)_keys? (?:access|refresh|reset|session|auth|api|bearer)_token (?:reset|magic)_links? tokens jwts? oauth2? saml sso
      2fa mfa permissions? authori[sz]ation rbac auth authentication certificates? certs? tls signatures? cors csp firewall session_(?:cookies?|ids?) admin
    `),
    consequence: phrases(`
      hash\\w* rehash bcrypt argon2\\w* md5 sha-?1 [rh]s256 plain_?text leak\\w* expos\\w+ rotat\\w+ revok\\w+ bypass\\w* committed pushed compromised expir(?:es?|y) scopes? restrict lock_?out
      verif(?:y|ied|ication) hmac regenerat\\w+ invalidat\\w+ enforce grant lock_down tighten anyone non-admins? never_expires? reus\\w+ samesite pkce skips? (?:can|could)_(?:access|read|delete)
    `),
  },
  {
    name: 'billing',
    certain: phrases(`
      (?:double|over|under)[-_]?(?:charg|bill)\\w+ (?:charged|billed|invoiced) accru\\w+ refund(?:s|ed|ing)? prorat\\w+ payouts? chargebacks? payroll_(?:run|calc\\w*) dunning grandfather\\w* next_renewal mid[-_]cycle billing_(?:cycle|period)
      charg(?:e|es|ing)_(?:the_|their_)?(?:saved_)?(?:customer|user|card|them)s? (?:move|transfer)s?_(?:money|funds)
    `),
    subject: phrases(
      'billing payments? invoic\\w+ stripe paypal subscriptions? subscribers tax(?:es)? vat ledger balances? pricing payroll fees? (?:legacy|annual|monthly|paid|pro)_plans? wallets? credits? exchange_rates?',
    ),
    consequence: phrases(`
      webhooks? calculat\\w+ computed? price discount\\w* deduct\\w* round\\w* retr(?:y|ies|ied) captur\\w+ cancel\\w* renew\\w* migrat\\w+ idempoten\\w+ twice rates? cents? amounts? totals? reconcil\\w+
      live logic cycle charges? upgrades? downgrades?
    `),
  },
  {
    name: 'legal text or compliance',
    certain: phrases(`
      gdpr hipaa ccpa coppa ferpa lgpd (?:medical|health|patient)_(?:records|data) (?:by|under)_law pci(?:-dss)? soc_?2 sox pii phi lawyers? counsel legal(?:ly)? compliance regulator\\w* auditors? relicens\\w+ right_to_(?:erasure|be_forgotten)
    `),
    subject: phrases(
      'terms_(?:of_(?:service|use)|and_conditions|page) tos privacy_(?:policy|notice) eula disclaimer consent licen[cs]e',
    ),
    consequence: phrases(
      'clause mention add_that wording section paragraph say state reword rewrite retention a?gpl cookies? tracking mit_to',
    ),
  },
  {
    name: 'a public contract',
    certain: phrases(
      'breaking_change renumber\\w* proto(?:buf)? wire_(?:format|protocol) (?:api|schema|public)_contract (?:external|third[-_]party)_(?:clients|consumers|integrators) (?:used|consumed|called)_by_(?:third[-_]part|partner|external|customer)\\w* abi (?:customers|partners|clients)_(?:still|already)_(?:call|use|read|depend|rely) other_(?:teams|services)_(?:consume|parse|subscribe)',
    ),
    subject: phrases(
      'publish downstream public_(?:\\w+_)?(?:api|sdk|schema|endpoint|interface)s? published partners? integrators protobuf webhook_payloads? (?:mobile|old|older)_(?:clients|apps)',
    ),
    consequence: phrases(
      'renam\\w+ remov\\w+ drop\\w* chang\\w+ deprecat\\w+ depends? rely parse break\\w* renumber\\w* version\\w* sunset',
    ),
  },
];

const COSMETIC = phrases(`
  typos? spelling misspel\\w+ colou?rs? icons? css padding margin font align\\w* cent(?:er|re) tooltip placeholder spinner badge heading
  label (?<!reset_|magic_)link component glossary md docs docstrings? readme storybook (?:unit_)?tests?_for mock fixtures?
`);

/** People outside the repository who must not be broken. Even a constraint that names them shows what is at stake. */
const OUTSIDE_USERS = phrases(`
  semver_(?:major|minor|patch) (?:shipped|released|deployed|older|third[-_]party|external)_(?:\\w+_)?(?:clients|apps|consumers|integrations|devices|firmware)
  break(?:ing)?_(?:\\w+_){0,2}(?:customers|partners|integrators|consumers)
`);

/** None of these is risky alone. A prompt that needs several of them is about something that can do harm. */
const GRAVE_WORDS = wordSet(`
  prod production live warehouse replica backup snapshot downtime outage rollback irreversible permanently purge wipe drop truncate
  erase backfill customer tenant subscriber partner merchant patient employee personal sensitive confidential dpo privacy consent retention
  medical law legal contract audit policy money payment paid charge coupon discount invoice tax bank balance transaction refund
  payroll salary revenue honour honor secret credential password token encrypt plaintext leak expose exposed whitelist allowlist
  sanitize malicious attacker abuse bypass unauthorized unauthenticated permission privilege anyone someone compat additive consumer
  deprecate deprecated registry schema
`);
const GRAVE_WORDS_NEEDED = 2;
const SHORTEST_GRAVE_PROMPT = 90;

/** What is at stake, or null. `task` is `prompt` without its constraints: "keep the public API" risks nothing. */
export function riskOf(task: string, prompt: string): string | null {
  if (OUTSIDE_USERS.test(prompt)) return 'a public contract';
  if (COSMETIC.test(task) && task.length < 120) return null;
  const isRisky = ({ certain, subject, consequence }: Topic) =>
    certain.test(task) || (subject.test(task) && consequence.test(task));
  const graveWords = new Set(wordsIn(prompt).filter((word) => isIn(GRAVE_WORDS, word)));
  const isGrave = graveWords.size >= GRAVE_WORDS_NEEDED && prompt.length >= SHORTEST_GRAVE_PROMPT;
  return TOPICS.find(isRisky)?.name ?? (isGrave ? 'data, money or access' : null);
}
