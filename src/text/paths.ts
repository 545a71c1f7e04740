// The one notion of what looks like a path in a prompt or a brief.
import { anyOf } from './cues';

export const EXTENSION = anyOf(`
  [cm]?[jt]sx? jsonc?l? py[ic]? rb go rs java kts? swift cs cpp cc [ch] hpp php exs? erl scala dart lua sh ps1 bat sql
  s?css less html? vue svelte astro mdx? rst txt ya?ml toml ini cfg conf xml csv tsv lockb? tf tfvars tfstate proto
  graphql prisma gradle ipynb env log png svg jpe?g pdf erb mod sum db sqlite3? pem plist properties csproj snap nix
`);
const FILE_NAME = new RegExp(
  `[^\\s./]\\.${EXTENSION}(?::\\d+){0,2}$|^\\.[a-z][\\w.*-]+$|^\\*\\.\\w+$|^(?:Docker|Make|Gem|Jenkins|Proc|Pod)file$`,
  'i',
);
const DOCUMENT = /^(?:README|CHANGELOG|LICENSE|CODEOWNERS)$/;
/** A framework, a pair of words, an address, a possessive, or a quoted command line. */
const NO_PATH =
  /^(?:(?:node|next|nuxt|vue|react|express|nest|three|chart|d3)\.js|and\/or|ci\/cd|ui\/ux|i\/o|w\/o?)$|:\/\/|['’]s$| -| \.\//i;

/** By its slash or its file name. It need not exist. */
export function isPath(word: string): boolean {
  const hasSlash = /[/\\]/.test(word) && /[^\d/\\.]/.test(word);
  return !NO_PATH.test(word) && (hasSlash || FILE_NAME.test(word) || DOCUMENT.test(word));
}
