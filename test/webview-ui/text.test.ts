import assert from 'node:assert/strict';
import fc from 'fast-check';
import { sliceWhole } from '../../src/text/clip';
import { FOLD_CHARACTERS, fold, markerFor, unfold } from '../../webview-ui/chat/composer/folded-text';
import { mentionAt, mentionOf } from '../../webview-ui/chat/composer/mention';
import { linkTarget } from '../../webview-ui/chat/text/link-target';
import { isAffordableMarkdown } from '../../webview-ui/chat/text/markdown-cost';
import { wordDiff } from '../../webview-ui/chat/text/word-diff';

const SEEDED = { seed: 8, numRuns: 200 };
const changes = (before, after) => wordDiff(before, after).filter(({ kind }) => kind !== 'same');
const textWithout = (parts, kind) => parts.flatMap((part) => (part.kind === kind ? [] : part.text)).join('');

describe('the word diff', () => {
  it('marks whole words and paths', () => {
    assert.deepEqual(changes('fix src/a.ts.', 'fix src/b.ts.'), [
      { kind: 'removed', text: 'src/a.ts' },
      { kind: 'added', text: 'src/b.ts' },
    ]);
    assert.deepEqual(
      changes('修复登录错误', '修复注册错误').map(({ text }) => text),
      ['登录', '注册'],
    );
  });

  it('shows all of the rewrite and every typed word', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '.', '漢', '🙂'), maxLength: 60 });
    const holds = fc.property(text, text, (before, after) => {
      const parts = wordDiff(before, after);
      assert.equal(textWithout(parts, 'removed'), after);
      assert.equal(textWithout(parts, 'added').replace(/\s/g, ''), before.replace(/\s/g, ''));
    });
    fc.assert(holds, SEEDED);
  });

  it('still finds the changed word above a megabyte of log', () => {
    const log = Array.from({ length: 40_000 }, (_, line) => `INFO request ${line} was served\n`).join('');
    assert.deepEqual(changes(`pls fix this\n${log}`, `fix this\n${log}`), [{ kind: 'removed', text: 'pls ' }]);
  });

  it('shows two huge texts with nothing in common as one removal and one addition', () => {
    assert.deepEqual(
      wordDiff('a\n'.repeat(300_000), 'b\n'.repeat(300_000)).map(({ kind }) => kind),
      ['removed', 'added'],
    );
  });
});

describe('folded text', () => {
  it('is short in the box and unfolds to the same text', () => {
    const edge = fc.string({ unit: fc.constantFrom('$&', '🙂', '\n', '[Pasted text 1: 20,001 characters]') });
    const holds = fc.property(edge, edge, (start, end) => {
      const text = start + '🙂'.repeat(FOLD_CHARACTERS) + end;
      const folded = fold(text);
      assert.ok(folded.text.length < 1100 && folded.text.isWellFormed());
      assert.equal(unfold(folded), text);
    });
    fc.assert(holds, SEEDED);
  });

  it('leaves alone a typed marker, and one inside a paste', () => {
    const typed = '[Pasted text 1: 33 characters]';
    const pasted = `${typed} $&`;
    const marker = markerFor(pasted, { text: typed, pastes: {} });
    assert.equal(unfold({ text: typed + marker, pastes: { [marker]: pasted } }), typed + pasted);
  });

  it('is cut between characters', () => {
    assert.deepEqual([sliceWhole('a🙂b', 0, 2), sliceWhole('a🙂b', 2)], ['a', '🙂b']);
  });
});

describe('mentions', () => {
  it('start at an @ that begins a word', () => {
    assert.deepEqual(mentionAt('see @src/a and', 10), { start: 4, query: 'src/a' });
    assert.equal(mentionAt('mail a@b.c', 10), null);
    assert.equal(mentionAt('see @a ', 7), null);
  });

  it('quote a path with a space', () => {
    assert.equal(mentionOf('my notes.md'), '@"my notes.md" ');
  });
});

describe('Markdown', () => {
  it('links only to web addresses and files', () => {
    assert.deepEqual(linkTarget('https://example.com/a'), { type: 'openLink', url: 'https://example.com/a' });
    assert.deepEqual(linkTarget('src/my%20file.ts:12:3'), { type: 'openFile', path: 'src/my file.ts' });
    for (const href of ['command:workbench.action.quit', 'javascript:alert(1)', 'vscode://a/b', '//a/b', '#top', '']) {
      assert.equal(linkTarget(href), null, href);
    }
  });

  it('is not parsed when its marks would stall the parser', () => {
    assert.ok(isAffordableMarkdown('- **Fixed** `a_b` in [a](a.ts)\n'.repeat(100)));
    for (const unit of ['*a ', '[', '> ', '- ', '1. ', 'a.', 'a|b\n'])
      assert.ok(!isAffordableMarkdown(unit.repeat(10_000)), unit);
  });
});
