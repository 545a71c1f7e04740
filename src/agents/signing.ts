// An agent may be able to write our files, so what we tell it through them is signed with a key that is in none of them.
import { createPrivateKey, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';

export interface Signer {
  /** Ed25519. This and a signature are in hexadecimal. */
  publicKey: string;
  sign(text: string): string;
}

export function newSigningKey(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

export function signerFor(pem: string): Signer {
  const key = createPrivateKey(pem);
  const { x = '' } = createPublicKey(pem).export({ format: 'jwk' });
  return {
    publicKey: Buffer.from(x, 'base64url').toString('hex'),
    sign: (text) => sign(null, Buffer.from(text), key).toString('hex'),
  };
}
