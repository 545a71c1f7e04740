// Files that are pasted, dropped or picked. The host keeps a copy of each image, and the draft names that copy.
import type { Added } from '../../../src/extension/chat/box-messages';
import { MAX_IMAGE_BYTES, MAX_IMAGES, tooLarge } from '../../../src/text/image-limits';
import { ask, box, changeBox } from './box';
import { addImage, changeDraft, draft, focusPrompt } from './draft';
import { mentionOf } from './mention';

const SENDABLE = /^image\/(?:png|jpeg|gif|webp)$/;

/** The host answers in turn, so one file is asked about at a time. */
let adding: Promise<void> | null = null;
let onAdded: ((added: Added) => void) | undefined;

export const receiveAdded = (added: Added): void => onAdded?.(added);

/** Enter straight after a paste must not send the words without their image, nor hide that it was refused. */
export function afterFiles(send: () => void): void {
  if (adding) void adding.then(() => box.get().problems.length === 0 && send());
  else send();
}

export function addFiles(files: File[]): void {
  inTurn(
    files.map((file) => async () => {
      if (file.size > MAX_IMAGE_BYTES) return { problem: tooLarge(file.name) };
      const bytes = await file.arrayBuffer().catch(() => null);
      if (!bytes) return { problem: `${file.name} cannot be read. Is it a folder?` };
      // The model would refuse the whole request for one broken image.
      if (SENDABLE.test(file.type) && !(await decodes(file))) {
        return { problem: `${file.name} is damaged, or is not an image.` };
      }
      return answerTo({ kind: 'addImage', name: file.name, bytes: new Uint8Array(bytes) });
    }),
  );
}

/** Whether a drag holds files, and not just text. */
export const holdsFiles = ({ types }: DataTransfer): boolean =>
  types.includes('Files') || types.includes('application/vnd.code.uri-list');

export function addDropped(data: DataTransfer): void {
  if (data.files.length > 0) addFiles([...data.files]);
  else {
    const uris = data.getData('application/vnd.code.uri-list').split(/\r?\n/).filter(Boolean);
    inTurn(uris.map((uri) => () => answerTo({ kind: 'addFile', uri })));
  }
}

function inTurn(steps: (() => Promise<Added>)[]): void {
  changeBox({ problems: [] });
  const earlier = adding;
  async function addAll(): Promise<void> {
    await earlier;
    for (const step of steps) {
      const isFull = draft.get().images.length >= MAX_IMAGES;
      take(isFull ? { problem: `A prompt can have at most ${MAX_IMAGES} images.` } : await step());
      if (isFull) return;
    }
  }
  const these: Promise<void> = addAll().finally(() => {
    if (adding === these) adding = null;
  });
  adding = these;
  focusPrompt();
}

function answerTo(request: Parameters<typeof ask>[0]): Promise<Added> {
  ask(request);
  return new Promise((resolve) => {
    onAdded = resolve;
  });
}

function take(added: Added): void {
  const { text } = draft.get();
  if ('image' in added) addImage(added.image);
  else if ('problem' in added) changeBox({ problems: [...box.get().problems, added.problem] });
  else changeDraft({ text: `${text}${/\S$/.test(text) ? ' ' : ''}${mentionOf(added.mention)}` });
}

async function decodes(file: File): Promise<boolean> {
  const bitmap = await createImageBitmap(file).catch(() => null);
  bitmap?.close();
  return bitmap !== null;
}
