// Packs the built extension. The listing is the README, and a marketplace shows only pictures and links on the web.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const LISTING = 'out/listing.md';
const repository = process.env.PROMPTPILOT_REPOSITORY?.replace(/(\.git)?\/*$/, '');

/** With no address to point at, a picture is left out and a link becomes its text. */
function withoutLocalLinks(markdown) {
  return markdown
    .replace(/!\[[^\]]*\]\((?!https:)[^)]*\)|<img\b[^>]*\bsrc="(?!https:)[^>]*>/g, '')
    .replace(/\[([^\]]*)\]\((?!https?:|#)[^)]*\)/g, '$1');
}

mkdirSync('out', { recursive: true });
const readme = readFileSync('README.md', 'utf8');
writeFileSync(LISTING, repository ? readme : withoutLocalLinks(readme));
await createVSIX({
  readmePath: LISTING,
  dependencies: false,
  allowMissingRepository: true,
  ...(repository && { baseContentUrl: `${repository}/blob/HEAD`, baseImagesUrl: `${repository}/raw/HEAD` }),
});
