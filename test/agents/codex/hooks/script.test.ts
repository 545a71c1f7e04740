import assert from 'node:assert/strict';
import fc from 'fast-check';
import { onlyCommandOf } from '../../../../src/agents/codex/hooks/script';

const CALL = 'await tools.exec_command({cmd: "npm test"})';

describe('reading a Codex script', () => {
  it('accepts the ways of running one command and printing it', () => {
    const scripts = [
      `text(${CALL})`,
      `text((${CALL}).output);\n`,
      `text(JSON.stringify(${CALL}));`,
      `const r = ${CALL};\ntext(r);`,
      `let result = ${CALL}\ntext(result.exit_code); text(result.output)`,
      `// @exec: {"yield_time_ms": 30000}\nconst r = ${CALL}; text(JSON.stringify(r));`,
      "text(await tools.exec_command({\n  workdir: '/a, cmd: b',\n  'cmd': `npm test`,\n  yield_time_ms: 1000,\n}))",
    ];
    for (const script of scripts) assert.equal(onlyCommandOf(script), 'npm test', script);
  });

  it('rejects every script that a thrown replacement would change', () => {
    const scripts = [
      `text(${CALL}); text(${CALL})`,
      `for (const _ of [1, 2]) text(${CALL})`,
      `text(await Promise.all([${CALL}]))`,
      `const r = ${CALL}; text(r.output.slice(-200))`,
      `const r = ${CALL}; text(r.exit_code)`,
      `const r = ${CALL}; store("r", r); text(r)`,
      `const r = ${CALL}; text(r); await tools.apply_patch("x")`,
      `try { text(${CALL}) } catch {}`,
      `// @exec: {"max_output_tokens": 50}\ntext(${CALL})`,
      'text(await tools.exec_command({cmd: `npm ${await next()}`}))',
      'text(await tools.exec_command({cmd: "npm " + load("x")}))',
      'text(await tools.write_stdin({session_id: 1}))',
      CALL,
      '',
    ];
    for (const script of scripts) assert.equal(onlyCommandOf(script), null, script);
  });

  it('reads back any command, and accepts nothing that follows the script', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' }), (first, second) => {
        const cmd = first + second;
        const script = `text(await tools.exec_command(${JSON.stringify({ cmd })}))`;
        return onlyCommandOf(script) === cmd && onlyCommandOf(`${script};x${second}`) === null;
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('copes with hostile text', () => {
    for (const unit of ['"', '"\\', '`${', "'\n", 'text(r);', 'const', '{a:#1,']) {
      assert.equal(onlyCommandOf(`const r = ${CALL};${unit.repeat(90_000 / unit.length)}!`), null);
    }
  });
});
