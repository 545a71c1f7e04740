import { readdirSync, readFileSync } from 'node:fs';
import { circlesIn } from './circles.mjs';
import { agentFaults, importsOf, layerFaults } from './layers.mjs';

const files = ['src', 'webview-ui']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll('\\', '/')}`))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => [path, readFileSync(path, 'utf8')]);
const agents = files.flatMap(([path]) => /^src\/agents\/([^/]+)\/profile\.ts$/.exec(path)?.[1] ?? []);
const imports = new Map(files.map(([path, source]) => [path.replace(/\.tsx?$/, ''), importsOf(path, source)]));

const faults = [
  ...files.flatMap(([path, source]) => [...layerFaults(path, source), ...agentFaults(path, source, agents)]),
  ...circlesIn(imports).map((circle) => `These import each other: ${circle.join(' → ')}.`),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
