// The prompt box refuses a file before it copies it to the host, so it needs these too.
const MAX_MEGABYTES = 10;
export const MAX_IMAGE_BYTES = MAX_MEGABYTES * 2 ** 20;
export const MAX_IMAGES = 20;

export const tooLarge = (name: string): string => `${name} is over the limit of ${MAX_MEGABYTES} MB for an image.`;
