import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from '../../support/sandbox';

const manifest = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));
const vsix = join(repositoryRoot, `${manifest.name}-${manifest.version}.vsix`);

async function pack(env = {}) {
  await execa(process.execPath, ['scripts/package.mjs'], { cwd: repositoryRoot, env });
  const { stdout: names } = await execa('unzip', ['-Z1', vsix]);
  const { stdout: listing } = await execa('unzip', ['-p', vsix, 'extension/readme.md']);
  const targets = [...listing.matchAll(/\]\(([^)#]+)|src="([^"]+)/g)].map(([, link, picture]) => link ?? picture);
  return { files: names.split('\n').map((name) => name.replace('extension/', '')), listing, targets };
}

describe('the .vsix', () => {
  it("links its listing to files that exist, given the repository's address", async () => {
    const { targets } = await pack({ PROMPTPILOT_REPOSITORY: 'https://example.invalid/owner/name.git' });
    const ours = targets.flatMap(
      (url) => /^https:\/\/example\.invalid\/owner\/name\/\w+\/HEAD\/(.*)/.exec(url)?.[1] ?? [],
    );
    assert.ok(ours.some((path) => path.endsWith('.png')) && ours.some((path) => path.endsWith('.md')));
    assert.deepEqual(
      ours.filter((path) => !existsSync(join(repositoryRoot, path))),
      [],
    );
  });

  it('holds what the extension loads and no sources, and without an address no link that leads nowhere', async () => {
    const { files, listing, targets } = await pack({ PROMPTPILOT_REPOSITORY: '' });
    const built = readdirSync(join(repositoryRoot, 'dist'), { recursive: true }).map((name) => `dist/${name}`);
    const named = JSON.stringify(manifest).match(/media\/[^"]+/g);
    const needed = [...built.filter((path) => /\.(?!mjs$)\w+$/.test(path)), ...named, 'LICENSE.txt'];
    assert.deepEqual(
      needed.filter((path) => !files.includes(path)),
      [],
    );
    assert.deepEqual(
      files.filter((path) => /\.(tsx?|map|v8)$|node_modules/.test(path)),
      [],
    );
    assert.match(listing, /^# PromptPilot/);
    assert.deepEqual(
      targets.filter((url) => !url.startsWith('http')),
      [],
    );
  });
});
