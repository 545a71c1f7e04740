// The tables of docs/commands.md and docs/settings.md that come from the code. `npx tsx scripts/reference.ts` writes them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Option } from 'commander';
import { subcommands, turnCommand } from '../src/cli/commands';

const ROOT = join(import.meta.dirname, '..');
/** Many commands take these, so only the first table explains them. */
const SMALL_MODEL = ['--normalizer', '--model', '--base-url', '--timeout'];
const COMMON = ['--cwd', '--json', '--session', ...SMALL_MODEL];

const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
const code = (text: string): string => `\`${text}\``;

function meaningOf({ description, argChoices, defaultValue }: Option, listsChoices = true): string {
  const choices = listsChoices && argChoices && argChoices.length < 8 ? `: ${argChoices.map(code).join(', ')}` : '';
  const usual = ['string', 'number'].includes(typeof defaultValue) && defaultValue !== '';
  return `${description}${choices}${usual ? ` (default: ${code(defaultValue)})` : ''}`;
}

function commandRow(command: Command): string[] {
  const usage = [command.name(), ...command.registeredArguments.map((each) => `[${each.name()}]`)].join(' ');
  const names = command.options.map(({ long }) => long ?? '');
  const own = command.options.filter(({ long }) => !COMMON.includes(long ?? ''));
  const common = [
    ...['--json', '--session'].filter((name) => names.includes(name)).map(code),
    ...(names.includes('--normalizer') ? ['small model'] : []),
  ];
  const lines = own.map((option) => `${code(option.flags)}: ${meaningOf(option, option.long !== '--tool')}`);
  return [code(usage), [`${command.description()}.`, ...lines].join('<br>'), common.join(', ')];
}

function settingRows(): string[][] {
  const { configuration } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).contributes;
  const settings = Object.entries(Object.assign({}, ...configuration.map(({ properties }) => properties)));
  return settings.map(([name, setting]) => {
    const values = setting.enum?.length < 8 ? ` One of ${setting.enum.map(code).join(', ')}.` : '';
    const mark = setting.scope === 'machine' ? '' : ' †';
    const meaning = setting.markdownDescription.replace(/#promptpilot\.([\w.]+)#/g, '$1') + values;
    return [code(name.replace('promptpilot.', '')) + mark, code(JSON.stringify(setting.default)), meaning];
  });
}

const TABLES = {
  options: () =>
    table(
      ['Option', 'Meaning'],
      turnCommand().options.map((each) => [code(each.flags), meaningOf(each)]),
    ),
  commands: () => table(['Command', 'Does', 'Also takes'], subcommands().map(commandRow)),
  settings: () => table(['Setting', 'Default', 'Meaning'], settingRows()),
};

/** Each page's path, with the text that it should have. */
export function referencePages(): [string, string][] {
  return ['commands.md', 'settings.md'].map((name) => {
    const path = join(ROOT, 'docs', name);
    const text = readFileSync(path, 'utf8').replace(
      /(<!-- scripts\/reference\.ts: (\w+) -->\n).*?(<!-- end -->)/gs,
      (_, start, id, end) => `${start}\n${TABLES[id]()}\n\n${end}`,
    );
    return [path, text];
  });
}

if (process.argv[1] === import.meta.filename) for (const [path, text] of referencePages()) writeFileSync(path, text);
