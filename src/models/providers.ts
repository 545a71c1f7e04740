export type Provider = 'anthropic' | 'openai';

export const PROVIDERS = {
  anthropic: {
    name: 'Anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    smallModel: 'claude-haiku-5-5',
  },
  openai: {
    name: 'OpenAI',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    smallModel: 'gpt-6-luna',
  },
} as const satisfies Record<Provider, object>;

/** Whose model an id names, where the id shows it. `gpt-oss` is served by others. */
export function providerOf(model: string): Provider | null {
  if (/^(claude-|haiku$|sonnet$|opus$)/.test(model)) return 'anthropic';
  return /^(gpt-\d|o\d)/.test(model) ? 'openai' : null;
}
