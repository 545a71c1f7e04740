import assert from 'node:assert/strict';
import { DEFAULT_SHARED_SETTINGS, settingsOrCautious } from '../../src/workspace/shared-settings';
import { createSandbox } from '../support/sandbox';

describe('a hand-edited settings.json', () => {
  let box;
  before(() => {
    box = createSandbox({ git: false });
  });
  after(() => box.remove());

  function read(text) {
    const warnings = [];
    box.write({ 'settings.json': text });
    return { settings: settingsOrCautious(box.project, box.env, (message) => warnings.push(message)), warnings };
  }

  for (const [text, set] of [
    ['\uFEFF{\r\n\t"retentionDays": 90, "v": 1, "fromEditor": [], "note": "mine"\r\n}  \r\n', { retentionDays: 90 }],
    ['\n', {}],
  ]) {
    it(`reads ${JSON.stringify(text)}`, () => {
      assert.deepEqual(read(text), { settings: { ...DEFAULT_SHARED_SETTINGS, ...set }, warnings: [] });
    });
  }

  for (const [text, cause] of [
    ['{"retentionDays": 365,}', /without comments or trailing commas/],
    ['{"promptpilot.telemetry.enabled": false}', /is no setting here. The names are compression,/],
    ['{"Telemetry": false}', /is no setting here/],
    ['{"telemetry": "false"}', /must be a value like true/],
    ['{"prices": []}', /must be a value like {}/],
    ['{"retentionDays": 0}', /at least 1/],
    ['{"v": 2}', /newer PromptPilot/],
    ['null', /must hold an object/],
  ]) {
    it(`names the cause for ${text}, and then neither logs nor expires`, () => {
      const { settings, warnings } = read(text);
      assert.match(warnings.join(), cause);
      assert.ok(!settings.telemetry && settings.retentionDays > 365);
    });
  }
});
