import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { unlessMissing } from '../workspace/errors';

/** PNG, JPEG, GIF and WebP, which both agents' models take. */
const SIGNATURE = /^(89504e47|ffd8ff|47494638|52494646.{8}57454250)/;

/** Either agent would leave such a file out without a word. */
export async function assertSendable(images: string[]): Promise<void> {
  for (const path of images) {
    const file = await unlessMissing(open(path));
    if (!file) throw new Error(`the image ${basename(path)} is gone. Attach it again.`);
    const { buffer } = await file.read(Buffer.alloc(12), 0, 12, 0).finally(() => file.close());
    if (!SIGNATURE.test(buffer.toString('hex')))
      throw new Error(`${basename(path)} is no PNG, JPEG, GIF or WebP image.`);
  }
}
