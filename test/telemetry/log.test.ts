import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { appendEvent, newEventId, timeOfEventId } from '../../src/telemetry/log/append';
import { clearTelemetry } from '../../src/telemetry/log/clear';
import { isClipped, MAX_LOGGED_CHARACTERS } from '../../src/telemetry/log/clip';
import { logFault } from '../../src/telemetry/log/faults';
import { dayFileName, dayFiles, logFolder, removeExpiredDays } from '../../src/telemetry/log/files';
import { followLog, fullTurn, readLedger } from '../../src/telemetry/log/ledger';
import { readLog } from '../../src/telemetry/log/read';
import { saveOutput } from '../../src/telemetry/log/saved-output';
import { leftAlone, minutesAgo, output, restart, settings, smallCall, turn, useStateFolder, writeLog } from './events';

const DAY = 24 * 60;
const FOREVER = 1e6;

describe('the telemetry log', () => {
  const state = useStateFolder();
  const append = ({ v, at, ...event }, changes = {}) => appendEvent(state.folder, { ...settings, ...changes }, event);
  const today = () => dayFiles(state.folder).at(-1).path;
  const ids = (events) => events.map((event) => event.id);

  async function contents(days = settings.retentionDays) {
    const found = [];
    for await (const lines of readLog(state.folder, days)) found.push(...lines.map((line) => line.content));
    return found.reverse();
  }

  it('opens a version-1 log whole', async () => {
    const fixtures = join(import.meta.dirname, 'fixtures');
    cpSync(fixtures, logFolder(state.folder), { recursive: true });
    const stored = readFileSync(join(fixtures, '2026-03-09.v1.jsonl'), 'utf8').trim().split('\n');
    assert.equal(stored.length, 5);
    assert.deepEqual(
      await contents(FOREVER),
      stored.map((line) => JSON.parse(line)),
    );
  });

  it('stamps an event, and lets only its owner read it', async () => {
    const event = turn();
    append(event);
    const [read] = await contents();
    assert.deepEqual(read, { ...event, at: read.at });
    assert.equal(statSync(today()).mode & 0o777, 0o600);
    assert.equal(statSync(logFolder(state.folder)).mode & 0o777, 0o700);
  });

  it('makes ids that differ and tell their time', () => {
    const before = Date.now();
    const made = Array.from({ length: 1000 }, newEventId);
    assert.equal(new Set(made).size, 1000);
    assert.ok(timeOfEventId(made[0]) >= before && timeOfEventId(made[0]) <= Date.now());
  });

  it('writes nothing when it is off', () => {
    append(output({ command: 'deploy --token=abc123' }), { telemetry: false });
    assert.deepEqual(readdirSync(state.folder), []);
  });

  it('redacts secrets at any depth, and one that straddles the clip', () => {
    const key = `ghp_${'a1'.repeat(18)}`;
    const memory = { ...turn().memory, attachments: [{ path: '.env', text: `GITHUB=${key}` }] };
    append(output({ command: 'deploy --token=abc123' }));
    append(turn({ memory, spec: { nested: [key] }, prompt: `${' '.repeat(MAX_LOGGED_CHARACTERS - 12)}${key}` }));
    for (let shift = 0; shift < 41; shift += 10) append(turn({ prompt: ' '.repeat(shift) + `${key} `.repeat(5000) }));
    assert.doesNotMatch(readFileSync(today(), 'utf8'), /abc123|ghp_/);
  });

  it('masks a secret that one field labels in every other field too', () => {
    append(turn({ prompt: 'log in with password: hunter22x', spec: { facts: [{ text: 'hunter22x' }] } }));
    assert.doesNotMatch(readFileSync(today(), 'utf8'), /hunter22x/);
  });

  it('clips long text between characters, and marks it', async () => {
    append(turn({ prompt: `x${'😀'.repeat(500_000)}`, forward: 'short' }));
    const [{ prompt, forward }] = await contents();
    assert.ok(prompt.isWellFormed());
    assert.match(prompt, /😀\n\[PromptPilot clipped this text of 1000001 characters\]$/);
    assert.deepEqual([prompt, forward].map(isClipped), [true, false]);
  });

  it('loses only the torn line', async () => {
    const [first, second] = [turn(), turn()];
    append(first);
    appendFileSync(today(), JSON.stringify(turn()).slice(0, 90));
    assert.deepEqual(ids((await readLedger(state.folder, 30)).entries), [first.id]);
    append(second);
    const ledger = await readLedger(state.folder, 30);
    assert.deepEqual(ids(ledger.entries), [second.id, first.id]);
    assert.equal(ledger.damagedLines, 1);
  });

  it('keeps every line of writers that run at once', async () => {
    const writer = join(state.folder, 'writer.cjs');
    const program = `
      import { appendEvent, newEventId } from '../../src/telemetry/log/append';
      for (let n = 0; n < 100; n++) {
        const event = { ...${JSON.stringify(output())}, id: newEventId(), command: 'é '.repeat(n * 50) };
        appendEvent(process.argv[2], { telemetry: true, retentionDays: 30 }, event);
      }`;
    buildSync({
      stdin: { contents: program, resolveDir: import.meta.dirname },
      bundle: true,
      platform: 'node',
      outfile: writer,
    });
    const run = () => promisify(execFile)(process.execPath, [writer, state.folder], { env: {} });
    await Promise.all(Array.from({ length: 8 }, run));
    const ledger = await readLedger(state.folder, 30);
    assert.equal(ledger.damagedLines, 0);
    assert.equal(new Set(ids(ledger.entries)).size, 800);
  });

  it('names the cause when it cannot write', () => {
    writeFileSync(logFolder(state.folder), 'a file in the way');
    assert.throws(() => append(turn()), /EEXIST.*telemetry/);
  });

  it('hides expired days at once, and deletes them with the first event of a day', async () => {
    const [old, recent] = [turn({ at: minutesAgo(32 * DAY) }), turn({ at: minutesAgo(29 * DAY) })];
    writeLog(state.folder, [old, recent]);
    assert.deepEqual(ids(await contents()), [recent.id]);
    append(turn());
    assert.equal((await contents(FOREVER)).length, 2);
  });

  it('deletes nothing by a clock that has leapt 400 days ahead, until it has held for a week', async () => {
    const writtenDaysAgo = (days) => {
      const event = turn({ at: minutesAgo(days * DAY) });
      writeLog(state.folder, [event]);
      utimesSync(join(logFolder(state.folder), dayFileName(event.at)), new Date(event.at), new Date(event.at));
      return event.id;
    };
    const beforeTheLeap = [420, 400].map(writtenDaysAgo);
    writtenDaysAgo(1);
    append(turn());
    assert.deepEqual(ids(await contents(FOREVER)).slice(0, 2), beforeTheLeap);
    writtenDaysAgo(8);
    removeExpiredDays(state.folder, 30);
    assert.equal((await contents(FOREVER)).length, 3);
  });

  it('masks a secret in every field, when one field labels it', () => {
    const everyField = [
      turn({
        clarification: { question: '', answer: '' },
        memory: {
          ...turn().memory,
          history: [''],
          lastMessage: '',
          standingConstraints: [''],
          activeFile: '',
          attachments: [{ path: '', text: '' }],
        },
        spec: { intent: '', constraints: [''], nested: { deeper: [''] } },
        corrections: [''],
        context: '',
        smallModelCalls: [smallCall()],
        replacedOutputs: [''],
        verify: { status: 'failed', command: '', detail: '', retries: 0 },
        refusals: [{ constraint: '', target: '' }],
        broken: [{ constraint: '', file: '' }],
      }),
      output(),
      restart(),
    ];
    const labels = ['password: ', 'API key: ', 'My API key is ', 'STRIPE_KEY=', '--token='];
    const secrets = fc.stringMatching(/^hu[a-z]{4}\d[a-z]{2}\d[A-Za-z0-9]{0,20}$/);
    const planted = fc.property(
      fc.constantFrom(...everyField),
      fc.constantFrom(...labels),
      secrets,
      fc.nat(),
      (event, label, secret, choice) => {
        const { v, at, ...fields } = event;
        let texts = 0;
        const plant = (textFor) =>
          JSON.stringify(fields, (_, value) => (typeof value === 'string' ? textFor(texts++) : value));
        plant(() => '');
        const labelled = texts + (choice % texts);
        append(
          JSON.parse(plant((index) => (index === labelled ? `use ${label}${secret} here` : `use ${secret} here`))),
        );
        const line = readFileSync(today(), 'utf8').trimEnd().split('\n').at(-1);
        assert.ok(!line.includes(secret), line);
        assert.equal(line.split('[redacted]').length - 1, texts / 2);
      },
    );
    fc.assert(planted, { seed: 18 });
  });

  it('keeps today whatever the retention', async () => {
    append(turn(), { retentionDays: -5 });
    assert.equal((await contents(-5)).length, 1);
  });

  it('leaves a newer version’s files and lines alone, and says so', async () => {
    const newerFile = join(logFolder(state.folder), '2020-01-01.v2.jsonl');
    mkdirSync(logFolder(state.folder));
    writeFileSync(newerFile, 'a later format');
    append(turn());
    assert.equal(readFileSync(newerFile, 'utf8'), 'a later format');
    assert.equal((await readLedger(state.folder, 30)).hasNewerData, true);

    await clearTelemetry(state.folder);
    writeLog(state.folder, [{ ...turn(), v: 2 }]);
    assert.deepEqual(await readLedger(state.folder, 30), { entries: [], damagedLines: 0, hasNewerData: true });
  });

  it('clears the log, saved outputs and faults, and nothing else', async () => {
    append(turn());
    saveOutput(state.folder, 'a-b', { raw: 'raw', sent: 'sent' });
    logFault(state.folder, 'a fault');
    writeFileSync(join(state.folder, 'session.json'), '{}');
    await clearTelemetry(state.folder);
    assert.deepEqual(readdirSync(state.folder), ['session.json']);
  });

  it('reads a file that an editor saved with a BOM, CRLF and no last line break', async () => {
    const events = [turn(), output()];
    writeLog(state.folder, events);
    writeFileSync(today(), `\ufeff${events.map((event) => JSON.stringify(event)).join(' \r\n\r\n')}`);
    assert.deepEqual(await contents(), events);
  });

  it('finds exactly the whole events among any damage, whatever their length', async () => {
    const whole = fc.tuple(fc.string({ unit: 'binary' }), fc.constantFrom(0, 1, 9000, 70_000)).map(([text, times]) => {
      const event = turn({ prompt: text + '漢'.repeat(times) });
      return { event, bytes: Buffer.from(JSON.stringify(event)) };
    });
    const damage = fc.oneof(
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      fc.json().map((text) => Buffer.from(text)),
      fc.tuple(whole, fc.nat()).map(([{ bytes }, cut]) => bytes.subarray(0, cut % bytes.length)),
      fc
        .constantFrom('at', 'type', 'tokens', 'agentUsage')
        .map((key) => Buffer.from(JSON.stringify({ ...turn(), [key]: 'x' }))),
    );
    const lines = fc.array(
      fc.oneof(
        whole,
        damage.map((bytes) => ({ event: null, bytes })),
      ),
      { maxLength: 8 },
    );
    mkdirSync(logFolder(state.folder));
    const path = join(logFolder(state.folder), dayFileName(minutesAgo(0)));
    await fc.assert(
      fc.asyncProperty(lines, async (written) => {
        writeFileSync(path, Buffer.concat(written.flatMap(({ bytes }) => [bytes, Buffer.from('\n')])));
        const { entries } = await readLedger(state.folder, 30);
        const reread = await Promise.all(entries.reverse().map(fullTurn));
        assert.deepEqual(
          reread,
          written.flatMap(({ event }) => event ?? []),
        );
      }),
      { seed: 6, numRuns: 100 },
    );
  });

  it('reads the last turns with what happened since the first of them began', async () => {
    const [earlier, own] = [output({ at: minutesAgo(30.1) }), output({ at: minutesAgo(20.1) })];
    const wanted = [
      own,
      turn({ at: minutesAgo(20), replacedOutputs: [own.id] }),
      restart({ at: minutesAgo(10) }),
      turn(),
      leftAlone(),
    ];
    writeLog(state.folder, [earlier, turn({ at: minutesAgo(30), replacedOutputs: [earlier.id] }), ...wanted]);
    assert.deepEqual(ids((await readLedger(state.folder, 30, 2)).entries).reverse(), ids(wanted));
  });

  it('counts only the last event of an amended turn, in every reader', async () => {
    const [first, second] = [turn(), turn({ contextTokens: 1 })];
    const log = followLog(state.folder);
    writeLog(state.folder, [first, second]);
    for await (const _ of log.catchUp(30));
    writeLog(
      state.folder,
      [2, 3].map((contextTokens) => ({ ...second, contextTokens })),
    );
    for await (const _ of log.catchUp(30));
    for (const { entries } of [
      log.ledger(),
      await readLedger(state.folder, 30),
      await readLedger(state.folder, 30, 2),
    ]) {
      assert.deepEqual(ids(entries), [second.id, first.id]);
      assert.equal((await fullTurn(entries[0])).contextTokens, 3);
    }
  });

  it('follows appends, a line written in two parts, and clearing', async () => {
    const log = followLog(state.folder);
    async function catchUp() {
      let changed = false;
      for await (const _ of log.catchUp(30)) changed = true;
      return { changed, ids: ids(log.ledger().entries).reverse() };
    }
    const [a, b, c, d] = [turn({ at: minutesAgo(2 * DAY) }), turn(), turn(), turn()];
    assert.deepEqual(await catchUp(), { changed: false, ids: [] });
    assert.ok(!existsSync(logFolder(state.folder)));
    writeLog(state.folder, [a, b]);
    assert.deepEqual(await catchUp(), { changed: true, ids: ids([a, b]) });

    appendFileSync(today(), JSON.stringify(c).slice(0, 50));
    assert.deepEqual(await catchUp(), { changed: false, ids: ids([a, b]) });
    appendFileSync(today(), `${JSON.stringify(c).slice(50)}\n`);
    assert.deepEqual(await catchUp(), { changed: true, ids: ids([a, b, c]) });
    assert.equal(log.ledger().damagedLines, 0);

    await clearTelemetry(state.folder);
    writeLog(state.folder, [d]);
    assert.deepEqual(await catchUp(), { changed: true, ids: ids([d]) });
  });
});
