import assert from 'node:assert/strict';
import { findKeys } from '../../src/models/keys';
import { createSandbox } from '../support/sandbox';

describe('findKeys', () => {
  let sandbox;
  beforeEach(() => {
    sandbox = createSandbox({ git: false });
  });
  afterEach(() => sandbox.remove());

  const keysWith = (dotenv, sources = {}) => {
    sandbox.write({ '.env': dotenv });
    return findKeys({ env: {}, dotenvFolder: sandbox.project, ...sources });
  };

  it('prefers a stored key, then the environment, then .env', () => {
    const dotenv = 'ANTHROPIC_API_KEY=file\nOPENAI_API_KEY=file\n';
    const env = { ANTHROPIC_API_KEY: 'shell', OPENAI_API_KEY: ' ' };
    assert.deepEqual(keysWith(dotenv, { env }), {
      anthropic: { value: 'shell', source: 'the environment' },
      openai: { value: 'file', source: '.env' },
    });
    const { anthropic } = keysWith(dotenv, { env, stored: { anthropic: 'pasted\n' } });
    assert.deepEqual(anthropic, { value: 'pasted', source: 'secret storage' });
  });

  const spellings = {
    'a byte order mark and CRLF': '\uFEFFOPENAI_API_KEY=k-1\r\nA=b\r\n',
    'export, quotes and a comment': '# keys\nexport OPENAI_API_KEY="k-1" # mine\n',
    'blanks around it': 'A=b\n  \n  OPENAI_API_KEY = k-1 \t\n',
    'tabs and blanks before quotes': "\tOPENAI_API_KEY\t= 'k-1'",
    'an indented comment before it': '  # OPENAI_API_KEY=old\nOPENAI_API_KEY=k-1\n',
    'a line with no value before it': 'A=\nstray words\nOPENAI_API_KEY=k-1\n',
    'an earlier value': 'OPENAI_API_KEY=old\nOPENAI_API_KEY=k-1\n',
    'a quoted value of several lines before it': 'PEM="one\ntwo"\nOPENAI_API_KEY=k-1',
  };
  for (const [name, dotenv] of Object.entries(spellings)) {
    it(`reads .env with ${name}`, () => assert.equal(keysWith(dotenv).openai?.value, 'k-1'));
  }

  it('names the cause for a .env that PowerShell saved as UTF-16', () => {
    const warnings = [];
    keysWith(Buffer.from('\uFEFFOPENAI_API_KEY=k-1', 'utf16le'), { warn: (message) => warnings.push(message) });
    assert.match(warnings.join(), /Save it as UTF-8/);
  });

  it('takes a virtual environment called .env for no file', () => {
    sandbox.write({ '.env/bin/python': '' });
    const keys = findKeys({ env: {}, dotenvFolder: sandbox.project, warn: assert.fail });
    assert.deepEqual(keys, { anthropic: null, openai: null });
  });
});
