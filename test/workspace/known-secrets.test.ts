import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { maskSecrets } from '../../src/routing/model/mask';
import { knownSecrets, maskStored } from '../../src/workspace/known-secrets';
import { createSandbox } from '../support/sandbox';

describe('a value that was masked once', () => {
  let box, state;
  beforeEach(() => {
    box = createSandbox();
    state = join(box.home, 'state');
  });
  afterEach(() => box.remove());

  it('stays masked without its label, in this project only, and is not stored', () => {
    maskStored(state, 'The admin password is Tr0ub4dor&3x');
    const later = 'Now try Tr0ub4dor&3x on the replica';
    assert.equal(maskStored(state, later), 'Now try [redacted] on the replica');
    assert.equal(maskStored(join(box.home, 'other'), later), later);
    for (const name of readdirSync(state)) assert.doesNotMatch(readFileSync(join(state, name), 'utf8'), /Tr0ub/);
  });

  it('is found among any other words, which stay as they are', () => {
    const secret = fc.stringMatching(/^[a-z]{3,20}\d[A-Z]{3,20}$/);
    const around = fc.stringMatching(/^[a-h \n"'=:漢]{0,30}$/);
    const property = fc.property(secret, around, around, (value, before, after) => {
      maskStored(state, `token=${value}`);
      assert.equal(maskStored(state, `${before} ${value}${after}`), `${before} [redacted]${after}`);
    });
    fc.assert(property, { seed: 26, numRuns: 100 });
  });

  it('is not a plain word, which means something else elsewhere', () => {
    maskStored(state, 'password=postgres');
    assert.equal(maskStored(state, 'restart postgres'), 'restart postgres');
  });

  it('is a placeholder for the small model, and comes back in its quotes', () => {
    maskStored(state, 'password=hunt3r');
    const mask = maskSecrets('Now try hunt3r', knownSecrets(state));
    assert.deepEqual([mask.prompt, mask.reveal(mask.prompt)], ['Now try [SECRET_1]', 'Now try hunt3r']);
    assert.equal(maskSecrets('Go on', knownSecrets(state)).hide('Tried hunt3r'), 'Tried [redacted]');
  });
});
