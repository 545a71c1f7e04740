import assert from 'node:assert/strict';
import { newSigningKey, signerFor } from '../../src/agents/signing';
import { editorSigners } from '../../src/extension/signer';

describe("the key in the editor's secret storage", () => {
  it('holds no launch up while the storage is slow, and still reaches the agent from before a reload', async () => {
    const key = newSigningKey();
    let answer;
    const secrets = { get: () => new Promise((resolve) => (answer = resolve)), store: () => assert.fail('Replaced.') };
    const { signer, earlierSigner } = editorSigners(secrets, assert.ifError);
    assert.notEqual((await signer).publicKey, signerFor(key).publicKey);
    answer(key);
    assert.equal((await earlierSigner).publicKey, signerFor(key).publicKey);
  });

  it('lasts for the window if the storage fails', async () => {
    const errors = [];
    const secrets = { get: () => Promise.reject(new Error('Locked.')) };
    const { signer, earlierSigner } = editorSigners(secrets, ({ message }) => void errors.push(message));
    assert.deepEqual([(await signer).publicKey, errors], [(await earlierSigner).publicKey, ['Locked.']]);
  });
});
