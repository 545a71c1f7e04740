// The part of markdown-it that markdown.ts uses. The package ships no types.
declare module 'markdown-it' {
  interface Token {
    type: string;
    tag: string;
    level: number;
    map: [number, number] | null;
    content: string;
    info: string;
  }

  export default class MarkdownIt {
    constructor(preset: 'commonmark');
    disable(rules: string[]): this;
    parse(source: string, environment: object): Token[];
  }
}
