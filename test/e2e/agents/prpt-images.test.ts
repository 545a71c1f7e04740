import assert from 'node:assert/strict';
import { imagesIn, noisyPng, png } from '../../support/png';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { specReply } from '../../support/small-model';

const base64 = (seed: number) => png(seed).toString('base64');

describe('prpt --image', () => {
  let box;
  let model;
  beforeEach(async () => {
    model = await startModel();
    const files = { 'my "shot", é.png': png(1), 'no-extension': png(2), '-b.png': png(3), 'words.png': 'words' };
    box = createSandbox({ files, agents: ['claude', 'codex'] });
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  for (const agent of ['claude', 'codex']) {
    const turn = (...args) => prptJson(box, [...OFFLINE, ...ALLOWED[agent], '--memory', 'native', ...args]);
    const sent = () => imagesIn(model.requests.at(-1).body);

    it(`reaches the model of ${agent} on a launch and on a follow-up`, async () => {
      assert.equal((await turn('--image', 'my "shot", é.png', 'Fix this.')).status, 'finished');
      assert.deepEqual(sent(), [base64(1)]);
      await turn('--image', 'no-extension', '--image=-b.png', 'Now match these two.');
      assert.deepEqual(sent().sort(), [1, 2, 3].map(base64).sort());
    });

    it(`reaches the model of ${agent} when it is close to the size limit`, async () => {
      box.write({ 'photo.png': noisyPng(2200, 1500) });
      assert.equal((await turn('--image', 'photo.png', 'What is in this photo?')).status, 'finished');
      assert.equal(sent().length, 1);
    });
  }

  it('refuses a file that cannot be sent, by name, also in a dry run', async () => {
    box.write({ 'huge.png': Buffer.alloc(10 * 2 ** 20 + 1) });
    const reasons = { 'words.png': 'is not a PNG', 'lost.png': 'does not exist', 'huge.png': 'is over the limit' };
    for (const [file, reason] of Object.entries(reasons)) {
      for (const more of [[], ['--dry-run']]) {
        const { exitCode, stderr } = await prpt(box, [...OFFLINE, ...more, '--image', file, 'Match this.']);
        assert.equal(exitCode, 2);
        assert.ok(stderr.includes(`--image: ${file} ${reason}`), stderr);
      }
    }
    assert.equal(model.requests.length, 0);
  });

  it('lets the small model neither ask about an image nor answer for it, since it is not shown it', async () => {
    const args = ['--dry-run', '--normalizer', 'slm-anthropic-v2', '--let-slm-answer', '--image', 'no-extension'];
    for (const reply of [
      { route: 'clarify', question: 'What is wrong?' },
      { route: 'answer', answer: 'Nothing.' },
    ]) {
      model.scriptSmall(specReply(reply));
      assert.equal((await prptJson(box, [...args, 'What is wrong here?'])).forward, 'What is wrong here?');
      assert.match(model.smallRequests.at(-1).userText, /Do not clarify\..*an image/s);
      assert.deepEqual(imagesIn(model.smallRequests.at(-1).body), []);
    }
  });
});
