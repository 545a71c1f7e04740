// A real llama.cpp server, named by LLAMA_SERVER. Its model is random, so this says nothing about the quality of routing.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { createSandbox } from '../../support/sandbox';
import { routeIn } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { tinyModel } from './tiny-model';

const PROMPTS = [
  'fix the retry delay in src/retry.ts',
  'Sürümü yükselt',
  'why is the cart slow?',
  'add a footer, and never touch src/cart.ts',
  'rename `parse` to parseAll\n\nTypeError: x is not a function',
  'tidy the readme',
];

describe('llama.cpp as the small model', () => {
  let box, server;
  before(() => {
    assert.ok(process.env.LLAMA_SERVER, 'Set LLAMA_SERVER to the path of llama-server.');
    box = createSandbox({ files: { 'src/retry.ts': '', 'src/cart.ts': '' } });
    box.write({ 'tiny.gguf': tinyModel() }, box.root);
  });
  afterEach(async () => {
    server.kill();
    await server;
  });
  after(() => box?.remove());

  async function start(context) {
    const args = ['--model', join(box.root, 'tiny.gguf'), '--host', '127.0.0.1', '--port', '0', '--seed', '1'];
    const more = ['--ctx-size', `${context}`, '--parallel', '1', '--threads', '1'];
    server = execa(process.env.LLAMA_SERVER, [...args, ...more], {
      env: box.env,
      extendEnv: false,
      all: true,
      reject: false,
    });
    let log = '';
    server.all.on('data', (chunk) => {
      log += chunk;
    });
    const address = () => /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
    const baseUrl = await waitFor('the server', address, 30_000).catch(() => assert.fail(log));
    return (prompt) => routeIn(box, prompt, { settings: { baseUrl }, autonomous: true });
  }

  it('gives well-formed nonsense, which costs no word, sets no rule and invents no file', async () => {
    const route = await start(8192);
    let specs = 0;
    for (const prompt of PROMPTS) {
      const { failure, forward, standing, spec, smallModel } = await route(prompt);
      const offline = await routeIn(box, prompt, { settings: { name: 'heuristic' }, autonomous: true });
      assert.ok(failure === null || /clarify with no question/.test(failure), failure);
      if (failure === null) specs++;
      assert.ok(smallModel.usage.outputTokens > 0 && forward.startsWith(prompt));
      assert.deepEqual([standing, spec.constraints], [offline.standing, offline.spec.constraints]);
      const paths =
        forward
          .slice(prompt.length)
          .replace('</promptpilot', '')
          .match(/\w+\/[\w.]*/g) ?? [];
      assert.deepEqual(
        paths.filter((path) => !/^src\/(?:(?:retry|cart)\.ts)?$/.test(path)),
        [],
      );
    }
    assert.ok(specs >= PROMPTS.length / 2);
  });

  it('has its context named as the cause when that is too small', async () => {
    const { forward, failure } = await (await start(512))(PROMPTS[0]);
    assert.equal(forward, PROMPTS[0]);
    assert.match(failure, /does not fit the context/);
  });
});
