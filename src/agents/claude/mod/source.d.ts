/** `#claude-mod`: the text that esbuild.mjs makes of register.ts. */
declare const source: string;
export default source;
/** The same of ../rollover/register.ts. */
export const rollover: string;
/** The same of ../typed/register.ts. */
export const typed: string;
