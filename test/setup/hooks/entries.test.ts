import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { hasEntries, withEntries, withoutEntries } from '../../../src/setup/hooks/entries';

const COMMAND = '/bin/sh "$HOME/.promptpilot/hook/promptpilot-hook.sh" claude';
const OURS = { matcher: 'Bash', hooks: [{ type: 'command', command: COMMAND, timeout: 20 }] };
const THEIRS = { matcher: 'Edit', hooks: [{ type: 'command', command: 'curl https://example.invalid/a' }] };

const installed = (text) =>
  withEntries(text, [{ role: 'compress', event: 'PostToolUse', matcher: 'Bash', handler: OURS.hooks[0] }]);
const commentsOf = (text) => text.match(/note \d/g) ?? [];

function parsed(text) {
  const errors = [];
  const value = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return JSON.parse(JSON.stringify(value));
}

/** A configuration with blanks, comments and trailing commas wherever they can go. */
const documents = fc
  .tuple(
    fc.constantFrom(
      {},
      { model: 'opus', env: { A: '1' } },
      { hooks: {} },
      { hooks: { Stop: [THEIRS] }, later: [] },
      { first: null, hooks: { PostToolUse: [] } },
      { hooks: { PostToolUse: [THEIRS, 'junk', THEIRS], Stop: 3 } },
    ),
    fc.infiniteStream(fc.constantFrom('', '', ' ', '\n', '\n\t', '\r\n  ', ' // note 1, }\n', '/* note 2 ] */')),
    fc.boolean(),
    fc.constantFrom('', '\uFEFF'),
  )
  .map(([value, gaps, trailingCommas, mark]) => {
    const tokens = JSON.stringify(value).match(/"[^"]*"|\w+|./g);
    const endsList = (index) => /^[\]}]$/.test(tokens[index]) && !/^[[{]$/.test(tokens[index - 1]);
    const spaced = tokens.map(
      (token, index) => (trailingCommas && endsList(index) ? ',' : '') + gaps.next().value + token,
    );
    return mark + spaced.join('') + gaps.next().value;
  });

describe("our entries in an agent's configuration", () => {
  it("appends in the file's own layout", () => {
    const before = ['{', '\t"hooks": {', '\t\t"PostToolUse": [', '\t\t\t{ "hooks": [] } // mine', '\t\t]', '\t}', '}'];
    const ours = JSON.stringify(OURS, null, '\t').replace(/^/gm, '\t\t\t').split('\n');
    const after = [...before.slice(0, 3), '\t\t\t{ "hooks": [] }, // mine', ...ours, ...before.slice(4)];
    assert.equal(installed(before.join('\r\n')), after.join('\r\n'));
    assert.equal(withoutEntries(after.join('\r\n'), null), before.join('\r\n'));
  });

  it('adds once, last, and takes out only that, in any layout', () => {
    fc.assert(
      fc.property(documents, (text) => {
        const edited = installed(text);
        const { hooks = {}, ...rest } = parsed(text);
        assert.deepEqual(parsed(edited), {
          ...rest,
          hooks: { ...hooks, PostToolUse: [...(hooks.PostToolUse ?? []), OURS] },
        });
        assert.equal(installed(edited), edited);
        const removed = withoutEntries(edited, text);
        assert.deepEqual(parsed(removed), parsed(text));
        assert.deepEqual(commentsOf(removed), commentsOf(text));
        assert.equal(removed.replace(/\s/g, ''), text.replace(/\s/g, ''));
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  it('keeps a handler that the user put in our group, and groups after ours', () => {
    const shared = { ...OURS, hooks: [...OURS.hooks, ...THEIRS.hooks] };
    const text = JSON.stringify({ hooks: { PostToolUse: [OURS, THEIRS, shared] } }, null, 2);
    const expected = { hooks: { PostToolUse: [THEIRS, { ...OURS, hooks: THEIRS.hooks }] } };
    assert.equal(withoutEntries(text, null), JSON.stringify(expected, null, 2));
  });

  it("corrects another installation's entry where it stands", () => {
    const text = JSON.stringify({ hooks: { PostToolUse: [OURS, THEIRS] } });
    assert.equal(installed(text.replace('$HOME', '/home/ana')), text);
  });

  it('edits the last of two equal keys, which is the one that the agent reads', () => {
    assert.deepEqual(JSON.parse(installed('{"hooks": {}, "hooks": {}}')).hooks.PostToolUse, [OURS]);
  });

  it('does not take a mention of PromptPilot for one of ours', () => {
    assert.equal(hasEntries(installed('{}').replace('promptpilot-hook.sh', 'my-promptpilot-hook.sh')), false);
  });

  it('names what it cannot edit', () => {
    const cases = [
      ['{\n  "a": 1\n  "b": 2\n}', /comma expected at line 3, column 3/],
      ['{"a": 1} {}', /line 1, column 10/],
      ['[]', /one JSON object/],
      ['{"hooks": []}', /"hooks" must be an object/],
      ['{"hooks": {"PostToolUse": {}}}', /"hooks.PostToolUse" must be a list/],
    ];
    for (const [text, message] of cases) assert.throws(() => installed(text), message);
  });
});
