// Which small model gets the prompt, at which address, with which key and at whose expense.
import { loginOf } from '../agents/ask-login';
import { agentFailure } from '../agents/lean-run';
import type { Login } from '../agents/login';
import { ANY_AGENT, PROFILES } from '../agents/profiles';
import type { AgentTerminal } from '../agents/terminal/agent-terminal';
import type { AgentId, InstalledAgent } from '../agents/turn';
import { anthropicTransport } from '../models/anthropic';
import type { ApiKey, ApiKeys } from '../models/keys';
import { compatibleTransport, openAiTransport } from '../models/openai';
import { PROVIDERS, type Provider, providerOf } from '../models/providers';
import type { Transport } from '../models/transport';
import type { Billing } from '../models/usage';
import type { Environment } from '../workspace/state-folder';
import type { NormalizerName } from './decision';

/** An empty or missing value means the default. */
export interface NormalizerSettings {
  name: NormalizerName;
  model?: string | null;
  baseUrl?: string | null;
  timeoutSeconds?: number | null;
}

/** Finds one of the editor's language models. */
export type EditorModel = (wanted: string | null) => Promise<{ vendor: string; transport: Transport } | null>;

export interface Access {
  keys: ApiKeys;
  env: Environment;
  /** The preferred one first. */
  agents: InstalledAgent[];
  editorModel?: EditorModel | null;
  /** Logins that need not be asked for, which would start the agent. */
  logins?: Partial<Record<AgentId, Login>>;
}

export interface Normalizer {
  name: Exclude<NormalizerName, 'slm'>;
  /** Null for the offline rules, and when there is a `problem`. */
  transport: Transport | null;
  timeoutSeconds: number;
  /** Who receives the prompt, and whose quota that spends. */
  description: string;
  /** Why the chosen normalizer cannot work, and the fix. Prompts are then passed through. */
  problem: string | null;
  /** Set when we make the HTTP request ourselves, with this provider's key or with none. */
  direct?: { keyOf: Provider | null };
  /** The agent whose login it uses. */
  agent?: InstalledAgent;
}

type Connection = Omit<Normalizer, 'name'>;
type Choices = { model: string | null; baseUrl: string | null };

/** A process has to start, or a local server has to load its model. */
const DEFAULT_TIMEOUT_SECONDS = { api: 20, agent: 40, server: 60 };
const LONGEST_TIMEOUT_SECONDS = 600;
/** For llama.cpp, which serves its one model under any name. */
const UNNAMED_MODEL = 'default';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export const OFFLINE: Normalizer = {
  name: 'heuristic',
  transport: null,
  timeoutSeconds: 0,
  description: 'Offline rules. No model is asked and no quota is spent.',
  problem: null,
};

export async function chooseNormalizer(settings: NormalizerSettings, access: Access): Promise<Normalizer> {
  const choices = { model: settings.model?.trim() || null, baseUrl: settings.baseUrl?.trim() || null };
  const normalizer = await connect(settings.name, choices, access);
  const seconds = settings.timeoutSeconds ?? 0;
  return seconds > 0 ? { ...normalizer, timeoutSeconds: Math.min(seconds, LONGEST_TIMEOUT_SECONDS) } : normalizer;
}

/** A login is used through the agent that is already running. Where that cannot be asked, a process starts after all. */
export function throughLiveAgent(normalizer: Normalizer, terminal?: Pick<AgentTerminal, 'complete'>): Normalizer {
  const { agent, transport } = normalizer;
  if (!agent || !transport || !terminal) return normalizer;
  const send: Transport['send'] = async (request) => {
    const reply = await terminal.complete(agent.id, transport.model, request);
    request.signal.throwIfAborted();
    if (!reply) return transport.send(request);
    return 'failure' in reply ? { ...reply, failure: agentFailure(agent, reply.failure, 'small model') } : reply;
  };
  return { ...normalizer, transport: { ...transport, send } };
}

async function connect(name: NormalizerName, choices: Choices, access: Access): Promise<Normalizer> {
  switch (name) {
    case 'heuristic':
      return OFFLINE;
    case 'slm':
      return firstAvailable(choices, access);
    case 'slm-anthropic':
    case 'slm-anthropic-v2':
      return { name, ...overHttp('anthropic', access.keys.anthropic, choices, access.env) };
    case 'slm-openai':
    case 'slm-openai-v2':
      return { name, ...overHttp('openai', access.keys.openai, choices, access.env) };
    case 'slm-subscription':
    case 'slm-subscription-v2':
      return { name, ...((await throughAgent(choices.model, access, () => true)) ?? noLogin(access.agents)) };
    case 'slm-vscode':
      return { name, ...(await throughEditor(choices.model, access.editorModel)) };
  }
}

async function firstAvailable(choices: Choices, access: Access): Promise<Normalizer> {
  const { keys, env } = access;
  // This base URL was not set for either provider, so it gets neither key, and the prompt goes nowhere else.
  if (choices.baseUrl) return { name: 'slm-openai-v2', ...overHttp('openai', null, choices, env) };

  const providers = modelOwnerFirst<Provider>(['anthropic', 'openai'], choices.model, (provider) => provider);
  const provider = providers.find((candidate) => keys[candidate]);
  if (provider) return { name: `slm-${provider}-v2`, ...overHttp(provider, keys[provider], choices, env) };

  const { DRIVERS } = await import('../agents/drivers');
  const isPromising = ({ id }: InstalledAgent, { billing }: Login): boolean =>
    DRIVERS[id].smallModel.isLikelyOn(billing) || choices.model !== null;
  const connection = await throughAgent(choices.model, access, isPromising);
  if (connection) return { name: 'slm-subscription-v2', ...connection };
  return { ...OFFLINE, description: `${OFFLINE.description} No API key or agent login was found.` };
}

function modelOwnerFirst<T>(candidates: T[], model: string | null, providerFor: (candidate: T) => Provider): T[] {
  const ownsModel = (candidate: T): number => Number(providerFor(candidate) === providerOf(model ?? ''));
  return candidates.toSorted((first, second) => ownsModel(second) - ownsModel(first));
}

function overHttp(provider: Provider, key: ApiKey | null, choices: Choices, env: Environment): Connection {
  const usual = PROVIDERS[provider];
  const url = choices.baseUrl ?? (env[usual.urlVariable]?.trim() || usual.url);
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password) {
    const setting = choices.baseUrl ? 'The base URL' : usual.urlVariable;
    return unusable(
      `${setting} must be an http or https address with no password in it, such as http://localhost:11434/v1.`,
    );
  }
  if (key && /[^!-~]/.test(key.value)) {
    return unusable(
      `The ${usual.name} API key from ${key.source} holds a space or another character that no key has. Enter it again.`,
    );
  }

  const { host, hostname, origin, pathname } = address;
  const isElsewhere = origin !== new URL(usual.url).origin;
  const model = choices.model ?? usual.smallModel;
  const direct = { keyOf: key && provider };
  const keyUsed = key ? `the ${usual.name} API key from ${key.source}` : 'no key';
  if (provider === 'openai' && isElsewhere && (!key || providerOf(model) !== 'openai')) {
    // These servers announce their bare address, but answer under /v1.
    const endpoint = { url: pathname === '/' ? `${origin}/v1` : url, key, model: choices.model ?? UNNAMED_MODEL };
    const transport = compatibleTransport(endpoint, LOOPBACK.test(hostname) ? 'local' : 'unknown');
    const description = `Prompts go to the server at ${host} (model: ${endpoint.model}), with ${keyUsed}.`;
    return { ...usable(transport, 'server', description), direct };
  }
  if (!key) {
    return unusable(
      `No ${usual.name} API key was found. Set ${usual.keyVariable}, run PromptPilot: Set API Key, or choose another normalizer.`,
    );
  }
  const transport = (provider === 'anthropic' ? anthropicTransport : openAiTransport)({ url, key, model });
  return { ...usable(transport, 'api', `Prompts go to ${model} at ${host}, billed to ${keyUsed}.`), direct };
}

const QUOTAS: Record<Billing, string> = {
  subscription: "and spend your subscription's quota",
  api: 'billed to the API key that it uses',
  local: 'at no charge',
  unknown: 'on the account that it uses',
};

/** Stops at the first agent that is logged in, because asking costs a process start. */
async function throughAgent(
  wanted: string | null,
  { agents, env, logins }: Access,
  accepts: (agent: InstalledAgent, login: Login) => boolean,
): Promise<Connection | null> {
  const { DRIVERS } = await import('../agents/drivers');
  for (const agent of modelOwnerFirst(agents, wanted, ({ id }) => DRIVERS[id].smallModel.provider)) {
    const login = logins?.[agent.id] ?? (await loginOf(agent, env));
    if (!login.loggedIn || !accepts(agent, login)) continue;
    const { smallModel } = DRIVERS[agent.id];
    const model = wanted ?? smallModel.model;
    const transport = smallModel.transport(agent, model, login.billing, env);
    const description = `Prompts go to ${model} through ${agent.name}, ${QUOTAS[login.billing]}.`;
    return { ...usable(transport, 'agent', description), agent };
  }
  return null;
}

function noLogin(agents: InstalledAgent[]): Connection {
  const commands = agents.map(({ id }) => `\`${PROFILES[id].loginCommand}\``).join(' or ');
  const fix = commands ? `Run ${commands}` : `Install ${ANY_AGENT} and log in`;
  return unusable(`No agent is logged in. ${fix}, or choose another normalizer.`);
}

async function throughEditor(wanted: string | null, editorModel: Access['editorModel']): Promise<Connection> {
  if (!editorModel) return unusable('slm-vscode works only inside the editor. Choose another normalizer.');
  const found = await editorModel(wanted);
  if (!found) {
    const fix = wanted ? 'Correct or clear the model setting' : 'Sign in to a model provider';
    return unusable(
      `The editor offers no language model${wanted ? ` called ${wanted}` : ''}. ${fix}, or choose another normalizer.`,
    );
  }
  const { vendor, transport } = found;
  return usable(
    transport,
    'agent',
    `Prompts go to ${transport.model} through the editor, and spend your ${vendor} quota.`,
  );
}

function usable(transport: Transport, kind: keyof typeof DEFAULT_TIMEOUT_SECONDS, description: string): Connection {
  return { transport, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS[kind], description, problem: null };
}

function unusable(problem: string): Connection {
  return { transport: null, timeoutSeconds: 0, description: 'Not available, so prompts are passed through.', problem };
}
