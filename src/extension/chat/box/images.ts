// Files that are pasted, dropped or picked in the prompt box, and the bytes behind its thumbnails.
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { imagesFolder, SESSIONS } from '../../../session/layout';
import { keepImage, readImage } from '../../../turn/images';
import { messageOf, unlessMissing } from '../../../workspace/errors';
import { pathInside } from '../../../workspace/paths';
import type { Image } from '../cards';
import { type EditorFolder, shortPath } from '../editor-folder';
import type { Added } from './messages';

const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp)$/i;

const folderOf = ({ store, history }: EditorFolder): string => join(store.folder, imagesFolder(history.sessionId));
const refusal = (error: unknown): Added => ({ problem: messageOf(error) });

export function addImage(editorFolder: EditorFolder, name: string, bytes: Uint8Array): Promise<Added> {
  return keepImage(folderOf(editorFolder), name, Buffer.from(bytes)).then((image) => ({ image }), refusal);
}

/** `address` comes from the Explorer or an editor's tab. */
export async function addFile(editorFolder: EditorFolder, address: string): Promise<Added> {
  const { fsPath } = vscode.Uri.parse(address).with({ scheme: 'file', authority: '' });
  if (!IMAGE_NAME.test(fsPath)) return { mention: shortPath(editorFolder, fsPath) || fsPath };
  return readImage(fsPath).then((bytes) => ({ name: basename(fsPath), bytes: new Uint8Array(bytes) }), refusal);
}

export async function storedImage({ store }: EditorFolder, path: string): Promise<Uint8Array | null> {
  const isOurs = IMAGE_NAME.test(path) && pathInside(join(store.folder, SESSIONS), path) !== null;
  const bytes = isOurs && (await unlessMissing(readFile(path)));
  return bytes ? new Uint8Array(bytes) : null;
}

/** A draft may be sent in a later session, whose card must outlive the earlier one. A missing file fails the turn. */
export function inThisSession(editorFolder: EditorFolder, images: Image[]): Promise<Image[]> {
  const folder = folderOf(editorFolder);
  const moved = async (image: Image): Promise<Image> => {
    const bytes = pathInside(folder, image.path) === null && (await storedImage(editorFolder, image.path));
    return bytes ? keepImage(folder, image.name, Buffer.from(bytes)) : image;
  };
  return Promise.all(images.map((image) => moved(image).catch(() => image)));
}
