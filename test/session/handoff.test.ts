import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { EMPTY_HANDOFF } from '../../src/session/handoff/content';
import { formatHandoff } from '../../src/session/handoff/format';
import { parseHandoff } from '../../src/session/handoff/parse';

const fixture = (...path) => readFileSync(join(import.meta.dirname, 'fixtures', ...path), 'utf8');
const read = (text) => parseHandoff(text).handoff;

describe('reading a handoff', () => {
  for (const name of readdirSync(join(import.meta.dirname, 'fixtures', 'handoffs')).filter((n) => n.endsWith('.md'))) {
    it(`reads ${name}`, () => {
      const { error, ...sections } = JSON.parse(fixture('handoffs', name.replace('.md', '.expected.json')));
      const { problem, handoff } = parseHandoff(fixture('handoffs', name));
      if (error) assert.ok(problem.includes(error));
      for (const [section, expected] of Object.entries(sections)) {
        if (expected.length === 0) assert.deepEqual(handoff[section], []);
        for (const part of [expected].flat()) assert.ok([handoff[section]].flat().join('\n').includes(part), part);
      }
    });
  }

  const usual = {
    goal: 'Ship the importer',
    decisions: ['Match on tax id', 'Log the rest'],
    files: ['src/a.py'],
    openItems: ['Write docs'],
    constraints: ['Never merge rows'],
    extras: [],
  };
  const titles = [
    ['Goal', 'Decisions made', 'Files touched', 'Open items', 'Constraints'],
    ['OBJECTIVE', 'KEY DECISIONS', 'CHANGED FILES', 'TO-DO', 'GUARDRAILS'],
    ['🎯 Our goal', 'Decisions (so far)', 'Relevant files', 'Next steps / open questions', 'Rules & restrictions'],
  ];
  const styles = {
    heading: (title) => `## ${title}`,
    'closed heading': (title) => `# ${title}: #`,
    'heading with no space': (title) => `##${title}`,
    'numbered heading': (title) => `### 1. **${title}**`,
    underlined: (title) => `${title}\n-----`,
    'doubly underlined': (title) => `${title}\n=====`,
    bold: (title) => `__${title}__`,
    'bold with a colon': (title) => `**${title}:**`,
    plain: (title) => `${title}:`,
    bare: (title) => title,
  };
  for (const [name, style] of Object.entries(styles)) {
    it(`reads titles that are ${name}, with any bullets, gaps and line ends`, () => {
      const choices = [
        titles,
        ['- ', '* ', '1. ', '• ', '', '\t- ', '- [ ] '],
        ['\n', '\n\n', '\n\n---\n\n'],
        ['\n', '\r\n', '\r', '  \n'],
      ];
      const property = fc.property(
        ...choices.map((values) => fc.constantFrom(...values)),
        (names, bullet, gap, end) => {
          const [goal, ...lists] = Object.values(usual);
          const bodies = [goal, ...lists.map((list) => list.map((entry) => bullet + entry).join('\n'))];
          const text = names.map((title, index) => `${style(title)}\n${bodies[index]}`).join(gap);
          assert.deepEqual(parseHandoff(text.replaceAll('\n', end)), { handoff: usual, missing: [] });
        },
      );
      fc.assert(property, { seed: 5, numRuns: 150 });
    });
  }

  const cases = {
    'text on the line of its title': [
      'Goal: Ship it\nTODO: write docs\nConstraints: never push\n\nNotes: ask about dates',
      { openItems: ['write docs'], constraints: ['never push'], extras: [{ title: 'Notes', text: 'ask about dates' }] },
    ],
    'titles as bullets': ['- **Goal:** Ship it\n- **Decisions:**\n  - One\n  - Two', { decisions: ['One', 'Two'] }],
    'a rule straight under the text': ['## Goal\nShip it\n---\n## Decisions\n- One\n---', { decisions: ['One'] }],
    'non-goals': [
      '## Goal\nShip it\n### Non-goals\n- Mobile support\n- No redesign\n## Do not touch\n- vendor/',
      { constraints: ['Out of scope, do not do: Mobile support', 'No redesign', 'Do not touch vendor/'] },
    ],
    'constraints mixed with non-goals': [
      '## Goal\nShip it\n## Constraints and non-goals\n- Mobile support',
      { constraints: ['A constraint, or a non-goal not to do: Mobile support'] },
    ],
    'lines that introduce a list': [
      '## Goal\nShip it\n## Constraints\nPlease do not edit:\n- a.ts\n\n### Backend\n- Stay on Node 20',
      { constraints: ['Please do not edit: a.ts', 'Backend: Stay on Node 20'] },
    ],
    'decisions as subheadings': [
      '## Goal\nShip it\n## Decisions\n### Use SQL\n### Drop Redis',
      { decisions: ['Use SQL', 'Drop Redis'] },
    ],
    'a wrapped sentence': [
      'Goal: Ship it\n\nConstraints:\nNever edit the\nStripe client, or any\nissued invoice.\nStay on Node 20',
      { constraints: ['Never edit the\nStripe client, or any\nissued invoice.', 'Stay on Node 20'] },
    ],
    'ticked boxes': [
      '## Goal\nShip it\n## TODO\n- [x] One\n- [ ] Two\n- [x] Three\n  - [ ] Four',
      { openItems: ['Two', 'Three\n- [ ] Four'], extras: [{ title: 'Already done', text: '- One' }] },
    ],
    'a preamble and extra sections': [
      'From Friday.\n\n# Handoff\n## Goal\nShip it\n## How to test\n    npm test\n\nTwice.',
      {
        extras: [
          { title: 'Notes', text: 'From Friday.' },
          { title: 'How to test', text: 'npm test\n\nTwice.' },
        ],
      },
    ],
    'entries that look like titles': [
      '## Goal\nShip it\n## Decisions\n- Files: one per class\n- Rules\n\nGoal: under a second\n<!-- a hint -->',
      { decisions: ['Files: one per class', 'Rules', 'Goal: under a second'] },
    ],
    'emphasis that looks like a title': [
      '**Goal:** Ship it\n\n**Constraints**\n\n**Never** push\n\nNever: force it',
      { constraints: ['**Never** push', 'Never: force it'] },
    ],
    'paths and tasks that look like titles': [
      'Goal: Ship it\nFiles:\nsrc/rules: new\ntasks/\nOpen items:\nTask: docs',
      { files: ['src/rules: new', 'tasks/'], openItems: ['Task: docs'] },
    ],
    'text pasted from a web page or a terminal': [
      '##\u00a0Goal \nShip\u00a0it\0\n## Decisions\n\u001b[32m- One\u001b[0m\n- Two',
      { decisions: ['One', 'Two'] },
    ],
    'a section twice, and files in a fence': [
      '## Goal\nShip it\n## Files\n```\na.ts\nb.ts\n```\n## Files changed\nc.ts\nd.ts',
      { files: ['a.ts', 'b.ts', 'c.ts', 'd.ts'] },
    ],
    'a summary in place of the goal': [
      '## Summary\nShip it\n## Decisions\nN/A\n## Next\n- One',
      { openItems: ['One'] },
    ],
  };
  for (const [name, [text, expected]] of Object.entries(cases)) {
    it(`reads ${name}`, () => assert.deepEqual(read(text), { ...EMPTY_HANDOFF, goal: 'Ship it', ...expected }));
  }

  it('names the missing sections', () => {
    assert.deepEqual(parseHandoff(fixture('handoffs', 'missing-section.md')).missing, ['Decisions made']);
    assert.deepEqual(parseHandoff('## Decisions\n- a\n## Files\n- b\n## TODO\n- c').missing, ['Goal', 'Constraints']);
  });

  it('refuses what is no handoff, with the cause', () => {
    for (const text of ['', '{"goal": 1}', '# Tool\n## Overview\nA tool.\n## TODO\n- docs', '```\n## Goal\nx\n```']) {
      assert.match(parseHandoff(text).problem, /no Goal section/, text);
    }
    assert.match(parseHandoff('## Goal\n\n## Constraints\n(none)').problem, /nothing under Goal/);
    assert.match(parseHandoff(fixture('handoff-v1.md').replace('format 1', 'format 2')).problem, /newer PromptPilot/);
  });

  it('opens a version-1 file whole', () => {
    assert.deepEqual(read(fixture('handoff-v1.md')), {
      goal: 'Stop the import from creating duplicate suppliers\n\nMost recently: Export the near-matches',
      decisions: ['Match on tax id,\nthen on name'],
      files: ['src/__init__.py'],
      openItems: [],
      constraints: ['keep the `public` API', '[x] is not a ticked box here'],
      extras: [{ title: 'Latest reply', text: '## Next steps\n1. Log them' }],
    });
  });
});

describe('fuzzing handoffs', () => {
  const syntax = [
    '\n',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '\t',
    '- ',
    '1. ',
    '> ',
    '\u00a0',
    '## ',
    '# ',
    '```',
    '~~~',
    '---',
    '===',
    '**',
    ':',
    '[x] ',
    '|',
  ];
  const words = [
    'Goal',
    'Constraints',
    'Non-goals',
    'TODO',
    'Notes',
    '(none)',
    '<!--',
    '-->',
    '<div>',
    'verbatim',
    '\\',
    '&amp;',
    '漢😀',
  ];
  const markdown = (...more) =>
    fc.array(fc.constantFrom(...syntax, ...words, ...more), { minLength: 1, maxLength: 14 });

  it('writes any text so that it reads back word for word', () => {
    const text = markdown('word').map((parts) => parts.join(''));
    const list = fc.array(text, { maxLength: 3 });
    const extras = fc.array(fc.record({ title: fc.constant('Background'), text }), { maxLength: 2 });
    const handoffs = fc.record({
      goal: text,
      decisions: list,
      files: list,
      openItems: list,
      constraints: list,
      extras,
    });
    const property = fc.property(handoffs, (handoff) => {
      assert.equal(JSON.stringify(read(formatHandoff(handoff))), JSON.stringify(handoff));
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it('loses no word of any file, and reads the same after writing it again', () => {
    const property = fc.property(markdown('WORD', 'WORD', 'WORD'), markdown('WORD'), (first, second) => {
      let count = 0;
      const text = `## Goal\nShip it\n${first.join('')}\n## Decisions\n${second.join('')}`.replaceAll(
        'WORD',
        () => `word${count++}x`,
      );
      const handoff = read(text);
      assert.deepEqual(read(formatHandoff(handoff)), handoff);
      fc.pre(!text.includes('<!--'));
      for (let index = 0; index < count; index++) assert.ok(JSON.stringify(handoff).includes(`word${index}x`));
    });
    fc.assert(property, { seed: 5, numRuns: 2000 });
  });
});
