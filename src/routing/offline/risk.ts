// Work where a changed word could cost money, data or trust. A risky word in a harmless task is not such work.
import { type Matcher, phrases } from '../../session/cues';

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
      (?:prod|production|live)_(?:\\w+_)?(?:db|databases?|data|tables?|migrations?|clusters?|buckets?|postgres|mysql|redis|replica|traffic|records|customers?)
      (?:to|on|against|from)_(?:prod|production) drop_(?:the_)?(?:\\S+_){0,2}(?:table|database) truncate_(?:the_)?(?:\\S+_)?table rm_-rf
      force[-_]push\\w* push_(?:--force|-f) (?:rewrite|purge|scrub)_(?:\\w+_){0,4}history filter-(?:repo|branch) terraform_(?:apply|destroy)
      irreversible data_loss (?:zero|no|without)[-_]downtime no_(?:backups?|undo) (?:point|switch|change|update)_the_dns (?:\\d+m|million)_(?:rows|records) fail_?over roll_?back_.{0,30}(?:release|deploy\\w*) (?:all|every)_(?:of_)?(?:our_|the_)?customers?'?_(?:emails|data|records|addresses)
    `),
    subject: phrases(
      "prod production (?:customer|user|patient)s?'?[-_](?:data|records|accounts|uploads|rows) accounts buckets? backups snapshots tenants?",
    ),
    consequence: phrases(
      'delet\\w+ purg\\w+ wip\\w+ drop\\w* truncat\\w+ backfill\\w* migrat\\w+ restor\\w+ merge deploy\\w* roll_?back down outage anonymi\\w+ overwrit\\w+ public rotate hotfix dns',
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
      (?:disable|skip|turn_off|bypass)_(?:the_)?(?:ssl|tls|cert\\w*|auth\\w*|signature) (?:card|social_security)_numbers ssns? (?:don'?t|doesn'?t|never|not)_(?:check|verify)_(?:the_)?(?:role|permission|owner|token|signature)s?
      grant_.{0,40}(?:read|write|access|admin|privileges)
      row[-_]level_security account_takeover without_(?:logging_in|being_logged_in|auth\\w*)
    `),
    subject: phrases(`
      passwords? secrets? credentials? (?:api|signing|private|ssh|access|aws|secret)_keys? (?:access|refresh|reset|session|auth|api|bearer)_token tokens jwts? oauth2? saml sso
      2fa mfa permissions? authori[sz]ation rbac auth authentication certificates? certs? tls signatures? cors csp firewall session_cookies? admin
    `),
    consequence: phrases(`
      hash\\w* rehash bcrypt argon2\\w* md5 sha-?1 [rh]s256 plain_?text leak\\w* expos\\w+ rotat\\w+ revok\\w+ bypass\\w* committed pushed compromised expir(?:e|y) scopes? restrict lock_?out
      verif(?:y|ication) invalidat\\w+ enforce grant lock_down tighten anyone non-admins? never_expires? reus\\w+ samesite pkce skips? (?:can|could)_(?:access|read|delete)
    `),
  },
  {
    name: 'billing',
    certain: phrases(`
      (?:double|over|under)[-_]?(?:charg|bill)\\w+ (?:charged|billed) refund(?:s|ed|ing)? prorat\\w+ payouts? chargebacks? payroll_(?:run|calc\\w*) dunning mid[-_]cycle billing_(?:cycle|period)
      charg(?:e|es|ing)_(?:the_|their_)?(?:saved_)?(?:customer|user|card|them)s? (?:move|transfer)s?_(?:money|funds)
    `),
    subject: phrases(
      'billing payments? invoic\\w+ stripe paypal subscriptions? subscribers tax(?:es)? vat ledger balances? pricing payroll fees? (?:legacy|annual|monthly|paid|pro)_plans? wallets? credits?',
    ),
    consequence: phrases(`
      webhooks? calculat\\w+ computed? price discount\\w* deduct\\w* round\\w* retr(?:y|ies|ied) captur\\w+ cancel\\w* renew\\w* migrat\\w+ idempoten\\w+ twice rates? cents? amounts? totals? reconcil\\w+
      live logic cycle charges? upgrades? downgrades? grandfather\\w*
    `),
  },
  {
    name: 'legal text or compliance',
    certain: phrases(`
      gdpr hipaa ccpa pci(?:-dss)? soc_?2 sox pii phi lawyers? counsel legal(?:ly)? compliance regulator\\w* auditors? relicens\\w+ right_to_(?:erasure|be_forgotten)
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
      'breaking_change renumber\\w* proto(?:buf)? wire_(?:format|protocol) (?:api|schema|public)_contract (?:external|third[-_]party)_(?:clients|consumers|integrators) (?:used|consumed|called)_by_(?:third[-_]part|partner|external|customer)\\w* abi (?:customers|partners|clients)_(?:still|already)_(?:call|use|read|depend|rely)',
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
  label link component glossary docs docstrings? readme storybook (?:unit_)?tests?_for mock fixtures?
`);

/** What is at stake, or null. Pass the prompt without its constraints: "keep the public API" risks nothing. */
export function riskOf(task: string): string | null {
  if (COSMETIC.test(task) && task.length < 120) return null;
  const isRisky = ({ certain, subject, consequence }: Topic) =>
    certain.test(task) || (subject.test(task) && consequence.test(task));
  return TOPICS.find(isRisky)?.name ?? null;
}
