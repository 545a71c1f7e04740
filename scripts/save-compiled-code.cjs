// Runs the built prpt with this script's arguments, then saves the code that V8 compiled for it (see src/cli/start.ts).
const { writeFileSync } = require('node:fs');
const { scripts } = require('../dist/prpt.cjs');

process.on('exit', () => {
  for (const [path, script] of scripts) writeFileSync(path, script.createCachedData());
});
