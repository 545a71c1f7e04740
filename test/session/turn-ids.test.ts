import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LATEST_ID, turnFile, turnsFolder } from '../../src/session/layout';
import { openStore } from '../../src/session/store';
import { newTurnId } from '../../src/session/turn-ids';

const HOUR = 3_600_000;

describe('the ids of turns', () => {
  const realNow = Date.now;
  let folder;
  const open = () => openStore(folder, { warn() {} });
  const madeAt = (time, store = open()) => {
    Date.now = () => time;
    return newTurnId(store);
  };
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'ids '));
  });
  afterEach(() => {
    Date.now = realNow;
    rmSync(folder, { recursive: true });
  });

  it('sort in the order in which they were made, whatever the clock says', () => {
    const now = realNow();
    const ids = [0, now, now, now - HOUR, now + HOUR, 0, Date.UTC(2099, 0), now].map((time) => madeAt(time));
    assert.deepEqual(ids.toSorted(), ids);
    assert.deepEqual(readdirSync(join(open().folder, LATEST_ID)), [ids.at(-1)]);
  });

  it('sort after the turns of format 2, which left no mark', () => {
    const old = `${(realNow() + HOUR).toString(36)}-zzz`;
    mkdirSync(join(open().folder, turnsFolder('a')), { recursive: true });
    writeFileSync(join(open().folder, turnFile('a', old)), '{}');
    assert.ok(newTurnId(open()) > old);
  });

  it('keep their order while nothing can be saved', () => {
    const store = open();
    writeFileSync(store.folder, '');
    assert.ok(madeAt(realNow(), store) < madeAt(realNow() - HOUR, store));
  });
});
