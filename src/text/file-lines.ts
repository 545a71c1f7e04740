/** Such as "src/a.ts:12" or "a.ts:12:3": the path, and the line. It never starts inside a word or an address. */
export const FILE_LINE = /(?<![\p{L}\p{N}_@.+/:-])([\p{L}\p{N}_@.+/-]{1,300}):(\d{1,7})(?:[:-]\d{1,7})?/gu;
