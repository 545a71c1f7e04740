import assert from 'node:assert/strict';
import fc from 'fast-check';
import { sliceWhole } from '../../src/text/clip';
import { FOLD_CHARACTERS, fold, markerFor, unfold } from '../../webview-ui/chat/composer/folded-text';
import { mentionAt, mentionOf } from '../../webview-ui/chat/composer/mention';
import { linkTarget } from '../../webview-ui/chat/text/link-target';
import { isAffordableMarkdown } from '../../webview-ui/chat/text/markdown-cost';

const SEEDED = { seed: 8, numRuns: 200 };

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
    assert.deepEqual(linkTarget('src/my%20file.ts:12:3'), { type: 'openFile', path: 'src/my file.ts', line: 12 });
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
