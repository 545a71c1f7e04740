import { readdirSync, readFileSync } from 'node:fs';
import { layerFaults } from './layers.mjs';

const faults = ['src', 'webview-ui']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll('\\', '/')}`))
  .filter((path) => /\.tsx?$/.test(path))
  .flatMap((path) => layerFaults(path, readFileSync(path, 'utf8')));

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
