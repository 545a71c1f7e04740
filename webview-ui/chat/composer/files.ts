// Files that are pasted, dropped or picked. The host keeps a copy of each image, and the draft names that copy.
import type { Added } from '../../../src/extension/chat/box/messages';
import { imageFormat, MAX_IMAGE_BYTES, MAX_IMAGES, tooLarge } from '../../../src/text/image-limits';
import { ask, box, changeBox } from './box';
import { addImage, changeDraft, draft, focusPrompt } from './draft';
import { mentionOf } from './mention';
import { shrunk } from './shrink';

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
  inTurn(files.map((file) => () => addFile(file)));
}

async function addFile(file: File): Promise<void> {
  const { name } = file;
  if (file.size > MAX_IMAGE_BYTES) throw new Error(tooLarge(name));
  const start = await bytesOf(file.slice(0, 12)).catch(failWith(`${name} cannot be read. Is it a folder?`));
  imageFormat(name, start);
  // The model would refuse the whole request for one broken image.
  const image = await shrunk(file).catch(failWith(`${name} is damaged.`));
  await handOver({ kind: 'addImage', name, bytes: await bytesOf(image) });
}

/** Whether a drag holds files, and not just text. */
export const holdsFiles = ({ types }: DataTransfer): boolean =>
  types.includes('Files') || types.includes('application/vnd.code.uri-list');

export function addDropped(data: DataTransfer): void {
  if (data.files.length > 0) addFiles([...data.files]);
  else {
    const uris = data.getData('application/vnd.code.uri-list').split(/\r?\n/).filter(Boolean);
    inTurn(uris.map((uri) => () => handOver({ kind: 'addFile', uri })));
  }
}

function inTurn(steps: (() => Promise<void>)[]): void {
  const earlier = adding;
  changeBox({ isAdding: true, ...(!earlier && { problems: [] }) });
  async function addAll(): Promise<void> {
    await earlier;
    for (const step of steps) {
      if (draft.get().images.length >= MAX_IMAGES) return refuse(`A prompt can have at most ${MAX_IMAGES} images.`);
      await step().catch((error: Error) => refuse(error.message));
    }
  }
  const these: Promise<void> = addAll().finally(() => {
    if (adding !== these) return;
    adding = null;
    changeBox({ isAdding: false });
  });
  adding = these;
  focusPrompt();
}

async function handOver(request: Parameters<typeof ask>[0]): Promise<void> {
  ask(request);
  const added = await new Promise<Added>((resolve) => {
    onAdded = resolve;
  });
  const { text } = draft.get();
  if ('image' in added) addImage(added.image);
  else if ('bytes' in added) await addFile(new File([new Uint8Array(added.bytes)], added.name));
  else if ('problem' in added) refuse(added.problem);
  else changeDraft({ text: `${text}${/\S$/.test(text) ? ' ' : ''}${mentionOf(added.mention)}` });
}

const refuse = (problem: string): void => changeBox({ problems: [...box.get().problems, problem] });

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

const failWith = (message: string) => (): never => {
  throw new Error(message);
};
