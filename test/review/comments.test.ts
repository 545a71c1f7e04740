import assert from 'node:assert/strict';
import { attachmentOf, newComment, placer } from '../../src/review/comments';
import { readReview, updateReview } from '../../src/review/record';
import { findingsIn } from '../../src/review/second-opinion';
import { createReviewProject } from './project';

describe('a comment', () => {
  const lines = ['function a() {', '  return 1;', '}', '', 'function b() {', '  return 1;', '}', 'b();'];
  let project;
  before(() => {
    project = createReviewProject();
  });
  after(() => project.remove());
  const on = (line, last = line, text = lines) =>
    newComment(project.checkout.stateFolder, { path: 'src/a.js', text: 'Why?', author: null }, text, { line, last });

  it('follows its lines, and not their twins', () => {
    const placeIn = (text) => placer(text)(on(6));
    assert.deepEqual(placeIn(['1', '2', '3', '4', ...lines]), { line: 10, last: 10 });
    assert.deepEqual(placeIn(lines.slice(4).map((line) => `  ${line}`)), { line: 2, last: 2 });
    assert.deepEqual(placeIn(lines.toSpliced(5, 1, '  const two = 2;', '  return two;')), { line: 6, last: 7 });
    assert.equal(placeIn(lines.slice(0, 4)), null);
  });

  it('reaches the agent with its path, lines and code, also when those are gone', () => {
    const where = { root: project.project, cwd: `${project.project}/src` };
    const { text, label } = attachmentOf(on(5, 6), ['// new', ...lines], where);
    assert.equal(text, 'a.js:6-7\n```\nfunction b() {\n  return 1;\n```\nComment: Why?');
    assert.equal(label, 'a.js:6-7 Why?');
    assert.match(attachmentOf(on(8), [], where).text, /^a\.js:8 \(as it was.*\n```\nb\(\);/);
  });

  it('is stored without the secret on its line', async () => {
    const key = `sk-ant-api03-${'a1B2'.repeat(12)}`;
    const [id, comment] = [await project.sessionId(), on(1, 1, [`const key = '${key}';`])];
    await updateReview(project.store, id, () => ({ comments: [comment] }));
    const stored = readReview(project.newCheckout().store, id).comments;
    assert.deepEqual(stored, [comment]);
    assert.ok(!JSON.stringify(stored).includes(key));
  });

  it('is made of a finding only where its place exists', () => {
    const places = [
      ['./a.txt', '3'],
      [`${project.project}/a.txt`, 30],
      ['a.txt', 31],
      ['gone', 1],
      ['../x', 1],
      ['.git/HEAD', 1],
    ];
    const findings = [...places.map(([path, line]) => ({ path, line, text: 'Wrong.' })), 'In general.'];
    const reply = `Look at {this}.\n\`\`\`json\n${JSON.stringify({ findings })}\n\`\`\``;
    const { comments, text } = findingsIn(project.checkout, reply, 'Codex');
    assert.deepEqual(
      comments.map(({ path, code }) => `${path} ${code}`),
      ['a.txt line 3', 'a.txt line 30'],
    );
    const unplaced = ['a.txt:31', 'gone:1', '../x:1', '.git/HEAD:1'].map((place) => `${place} (no such place): Wrong.`);
    assert.deepEqual(text.split('\n'), ['Look at {this}.', ...unplaced, 'In general.']);
    assert.deepEqual(findingsIn(project.checkout, 'Looks {fine}.', 'Codex'), { comments: [], text: 'Looks {fine}.' });
  });
});
