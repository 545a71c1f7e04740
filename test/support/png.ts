import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

/** A real PNG, whose colours depend on `seed`. */
export function png(seed: number, width = 96, height = 64): Buffer {
  const row = (y) => [0, ...Array.from({ length: width }, (_, x) => [(seed * 53) % 256, x * 2, y * 3]).flat()];
  return encode(Buffer.from(Array.from({ length: height }, (_, y) => row(y)).flat()), width, height);
}

/** Noise does not compress, so the file takes three bytes a pixel. */
export function noisyPng(width: number, height: number): Buffer {
  const rowBytes = 1 + width * 3;
  const pixels = createHash('shake128', { outputLength: rowBytes * height }).digest();
  for (let y = 0; y < height; y++) pixels[y * rowBytes] = 0;
  return encode(pixels, width, height);
}

function encode(pixels: Buffer, width: number, height: number) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const chunks = [chunk('IHDR', header), chunk('IDAT', deflateSync(pixels)), chunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

function chunk(type: string, data: Buffer) {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** The images in a request to either provider, in base64. */
export function imagesIn(value): string[] {
  if (value === null || typeof value !== 'object') return [];
  if (value.type === 'image') return [value.source.data];
  if (value.type === 'input_image') return [value.image_url.split(',')[1]];
  return Object.values(value).flatMap(imagesIn);
}
