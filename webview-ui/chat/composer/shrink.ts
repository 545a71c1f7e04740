import { MAX_MENTIONED_BYTES } from '../../../src/text/image-limits';

/** Both agents scale a longer edge down to about this. */
const MAX_EDGE = 2000;
const QUALITIES = [0.92, 0.75];

/** An image that both agents take: the same one if it is small enough. Rejects for one that cannot be decoded. */
export async function shrunk(image: Blob): Promise<Blob> {
  const bitmap = await createImageBitmap(image);
  try {
    if (image.size <= MAX_MENTIONED_BYTES) return image;
    for (let scale = Math.min(1, MAX_EDGE / Math.max(bitmap.width, bitmap.height)); ; scale *= 0.8) {
      const canvas = drawn(bitmap, scale);
      for (const quality of QUALITIES) {
        const encoded = await encode(canvas, quality);
        if (encoded.size <= MAX_MENTIONED_BYTES) return encoded;
      }
    }
  } finally {
    bitmap.close();
  }
}

function drawn(bitmap: ImageBitmap, scale: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('No canvas to draw on.');
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** WebP keeps small text sharper than JPEG does, but Safari cannot write it. */
async function encode(canvas: OffscreenCanvas, quality: number): Promise<Blob> {
  const webp = await canvas.convertToBlob({ type: 'image/webp', quality });
  return webp.type === 'image/webp' ? webp : canvas.convertToBlob({ type: 'image/jpeg', quality });
}
