// Packs the built extension. The listing is the README, and a marketplace shows only pictures and links on the web.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

const LISTING = 'out/listing.md';
const CHANGES = 'out/changes.md';
const repository = process.env.PROMPTPILOT_REPOSITORY?.replace(/(\.git)?\/*$/, '');

/** With no address to point at, a picture is left out and a link becomes its text. */
function withoutLocalLinks(markdown) {
  return markdown
    .replace(/!\[[^\]]*\]\((?!https:)[^)]*\)|<img\b[^>]*\bsrc="(?!https:)[^>]*>/g, '')
    .replace(/\[([^\]]*)\]\((?!https?:|#)[^)]*\)/g, '$1');
}

mkdirSync('out', { recursive: true });
for (const [source, packed] of Object.entries({ 'README.md': LISTING, 'CHANGELOG.md': CHANGES })) {
  const text = readFileSync(source, 'utf8');
  writeFileSync(packed, repository ? text : withoutLocalLinks(text));
}
await createVSIX({
  readmePath: LISTING,
  changelogPath: CHANGES,
  dependencies: false,
  allowMissingRepository: true,
  ...(repository && { baseContentUrl: `${repository}/blob/HEAD`, baseImagesUrl: `${repository}/raw/HEAD` }),
});
