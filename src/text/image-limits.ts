// Which images can be sent. The prompt box, the command line and the agents' launchers all check this.
const MAX_MEGABYTES = 10;
export const MAX_IMAGE_BYTES = MAX_MEGABYTES * 2 ** 20;
export const MAX_IMAGES = 20;

export const tooLarge = (name: string): string => `${name} is over the limit of ${MAX_MEGABYTES} MB for an image.`;

/** Claude Code's terminal takes an image only as a mention, and leaves out a larger file without a word. */
export const MAX_MENTIONED_BYTES = 256 * 1024;

/** Both agents' models take these four. */
const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF....WEBP/s };

/** Goes by the bytes, and throws for any other kind of file. */
export function imageFormat(name: string, bytes: Uint8Array): string {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const format = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
  if (!format) throw new Error(`${name} is not a PNG, JPEG, GIF or WebP image. Mention other files with @.`);
  return format;
}
