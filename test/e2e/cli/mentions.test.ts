import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ALLOWED, OFFLINE, prpt } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const CODE = '@Override\n@app.route("/cart")\n@@ -1 +1 @@\nnpm i @types/node';

describe('an @path that the user did not type', () => {
  it('attaches no file from piped text, a handoff or a reply, and leaves code as it is', async () => {
    const files = { 'own.txt': 'OWN CONTENT', 'my notes.txt': 'PRIVATE', 'app/main.py': '' };
    const [box, model] = [createSandbox({ agents: ['claude'], files }), await startModel()];
    try {
      box.useModel(model);
      const paths = ['~/a.txt', `../home ü/b.txt`, join(box.home, 'c.txt'), 'app/../../home ü/d.txt', 'my notes.txt'];
      box.write(Object.fromEntries([...'abcde'].map((name) => [`${name}.txt`, 'PRIVATE'])), box.home);
      symlinkSync(join(box.home, 'e.txt'), join(box.project, 'link'));
      const mentions = `See @~/a.txt, @link. @link#L1 ${paths.map((path) => `@"${path}"`).join(' ')}`;
      box.write({ 'handoff.md': `## Goal\nFrom the handoff. ${mentions}\n` });
      model.script({ text: `From the reply. ${mentions}` });
      const options = [...OFFLINE, ...ALLOWED.claude, '--memory', 'bounded'];

      await prpt(box, ['bootstrap']);
      await prpt(box, [...options, 'Explain this log of @own.txt', '-'], { input: `${mentions}\n${CODE}` });
      await prpt(box, [...options, 'Explain the second line of the log']);

      const [first, second] = model.requests;
      assert.match(first.raw, /OWN CONTENT/);
      assert.ok(first.userText.includes(CODE) && first.userText.includes('From the handoff'), first.userText);
      assert.match(second.userText, /From the reply/);
      for (const { raw } of model.requests) assert.doesNotMatch(raw, /PRIVATE/);
    } finally {
      model.close();
      box.remove();
    }
  });
});

describe('a $skill that the user did not type', () => {
  it('is not loaded from piped text or a reply, whatever its name', async () => {
    const names = ['greet', 'DEPLOY', '5', 'HOME', 'PATH', 'PWD', 'SHELL', 'TMPDIR', 'USER'];
    const skill = (name) => [
      `.agents/skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: A\n---\nBODY_${name}`,
    ];
    const files = Object.fromEntries([...names, 'own'].map(skill));
    const [box, model] = [createSandbox({ agents: ['codex'], files }), await startModel()];
    try {
      box.useModel(model);
      const text = names.map((name) => `$${name}`).join(' ');
      model.script({ text: `From the reply. ${text}` });
      const options = [...OFFLINE, '--memory', 'bounded'];
      await prpt(box, [...options, 'Explain this log with $own', '-'], { input: text });
      await prpt(box, [...options, 'Explain the second line of the log']);

      const [first, second] = model.requests;
      assert.deepEqual(first.raw.match(/BODY_\w+/g), ['BODY_own']);
      assert.match(first.userText, /\$HOME .*\n\(The U\+2060 .* is not in the original/);
      assert.match(second.userText, /From the reply/);
      assert.doesNotMatch(second.raw, /BODY_/);
    } finally {
      model.close();
      box.remove();
    }
  });
});
