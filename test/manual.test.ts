// Holds the manual against the code.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { referencePages } from '../scripts/reference';
import { subcommands, turnCommand } from '../src/cli/commands';
import { DEFAULT_SHARED_SETTINGS } from '../src/workspace/shared-settings';
import { repositoryRoot } from './support/sandbox';

const read = (path) => readFileSync(join(repositoryRoot, path), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(join(repositoryRoot, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));
const PAGES = ['README.md', 'CHANGELOG.md', ...filesIn('docs', /\.md$/)];
const prose = (page) => read(page).replace(/^ *```.*?^ *```/gms, '');
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const MB = 2 ** 20;
const UNITS = { KB: 1024, MB, s: 1000 };

describe('the manual', () => {
  it('has the tables of commands and settings that `npx tsx scripts/reference.ts` writes', () => {
    for (const [path, text] of referencePages()) assert.equal(readFileSync(path, 'utf8'), text);
  });

  it('names each command in the palette, and each key of settings.json', () => {
    const { commands: all, menus } = JSON.parse(read('package.json')).contributes;
    const hidden = menus.commandPalette.filter(({ when }) => when === 'false').map(({ command }) => command);
    const commands = all.filter(({ command }) => !hidden.includes(command));
    const absent = [
      ...commands.map(({ title }) => title).filter((title) => !read('docs/commands.md').includes(`**${title}**`)),
      ...Object.keys(DEFAULT_SHARED_SETTINGS).filter((key) => !read('docs/settings.md').includes(`"${key}":`)),
    ];
    assert.deepEqual(absent, []);
  });

  it('gives each limit the value of the constant that it links to', () => {
    const links = [...read('docs/limits.md').matchAll(/\[([\d,]+) ?(\w*)[^\]]*\]\(\.\.\/(\S+) "(\w+)(\.\w+)?"\)/g)];
    assert.ok(links.length > 30);
    const wrong = links.filter(([, figure, unit, path, name, member = '']) => {
      const expression = new RegExp(`const ${name} = (.*?);$`, 'ms').exec(read(path))?.[1];
      const value = expression && runInNewContext(`(${expression})${member}`, { MEGABYTE: MB });
      const isInBaseUnits = !name.endsWith('MEGABYTES');
      return value !== Number(figure.replaceAll(',', '')) * ((isInBaseUnits && UNITS[unit]) || 1);
    });
    assert.deepEqual(
      wrong.map(([link]) => link),
      [],
    );
  });

  it('shows prpt only with options that it has', () => {
    const commands = subcommands();
    const wrong = PAGES.flatMap((page) =>
      [
        ...read(page)
          .replaceAll('\\\n', '')
          .matchAll(/(?:^|`|\| )prpt ([^`"#\n]*)/gm),
      ].flatMap(([, line]) => {
        const command = commands.find((each) => each.name() === line.split(' ')[0]) ?? turnCommand();
        const known = ['--help', ...command.options.map(({ long }) => long)];
        const flags = line.match(/(?<=^|[ [])--\w[\w-]*/g) ?? [];
        return flags.filter((flag) => !known.includes(flag)).map((flag) => `${page}: ${flag} in prpt ${line}`);
      }),
    );
    assert.deepEqual(wrong, []);
  });

  it('has no link that leads nowhere, and none leads nowhere in it from the source', () => {
    const links = PAGES.flatMap((page) =>
      [...prose(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)/g)].map(([, path, anchor]) => ({
        from: page,
        path: path ? join(dirname(page), path) : page,
        anchor,
      })),
    );
    const mentions = filesIn('src', /\.ts$/).flatMap((from) =>
      (read(from).match(/\bdocs\/[\w/-]+\.md/g) ?? []).map((path) => ({ from, path, anchor: '' })),
    );
    const broken = [...links, ...mentions].filter(
      ({ path, anchor }) => !existsSync(join(repositoryRoot, path)) || (anchor && !anchorsOf(path).includes(anchor)),
    );
    assert.deepEqual(broken, []);
  });
});
