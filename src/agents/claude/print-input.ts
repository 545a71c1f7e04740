import { readFile } from 'node:fs/promises';
import { imageFormat } from '../../text/image-limits';

/** A mention would drop a large image, so a message with images goes as JSON, and Claude Code scales them itself. */
export const inputArgs = (images: string[]): string[] => (images.length > 0 ? ['--input-format', 'stream-json'] : []);

export async function printInput(text: string, images: string[]): Promise<string> {
  if (images.length === 0) return text;
  const content = [...(await Promise.all(images.map(imageBlock))), { type: 'text', text }];
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
}

async function imageBlock(path: string): Promise<object> {
  const bytes = await readFile(path);
  const source = { type: 'base64', media_type: `image/${imageFormat(path, bytes)}`, data: bytes.toString('base64') };
  return { type: 'image', source };
}
