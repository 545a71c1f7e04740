// Finding and using the chat's controls, in plain Chromium and in the editor alike.
import type { Locator } from 'playwright-core';
import { waitFor } from '../../../support/wait';

type Scope = Pick<Locator, 'getByRole'>;

export const button = (scope: Scope, name: string | RegExp) => scope.getByRole('button', { name, exact: true });

/** A page cannot be handed files by the system's clipboard or a real drag, so the event is made in it. */
export function giveFile(box: Locator, how: 'paste' | 'drop', name: string, bytes: Buffer, type = 'image/png') {
  return box.evaluate(
    (box, { how, name, base64, type }) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      box.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    { how, name, base64: bytes.toString('base64'), type },
  );
}

export async function showsThumbnail(scope: Scope, name: string) {
  const image = button(scope, name).locator('img');
  await waitFor(`the thumbnail of ${name}`, () => image.evaluate(({ naturalWidth }) => naturalWidth === 96));
}
