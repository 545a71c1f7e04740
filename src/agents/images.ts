import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { imageFormat } from '../text/image-limits';
import { unlessMissing } from '../workspace/errors';

/** Either agent would leave such a file out without a word. */
export async function assertSendable(images: string[], maxBytes = Number.POSITIVE_INFINITY): Promise<void> {
  for (const path of images) {
    const [name, bytes] = [basename(path), await unlessMissing(readFile(path))];
    if (!bytes) throw new Error(`the image ${name} is gone. Attach it again.`);
    imageFormat(name, bytes);
    if (bytes.length > maxBytes) {
      throw new Error(`the image ${name} is too large for its terminal. Add it to the prompt box, which shrinks it.`);
    }
  }
}
