/** `#claude-mod`: the text that esbuild.mjs makes of register.ts. */
declare const source: string;
export default source;
