// The one list of layers, and the rules on what a source file may import.
import { posix } from 'node:path';

/** Imports point down this list. Folders on one line do not import each other. */
export const LAYERS = [
  ['extension', 'cli', 'hook'],
  ['setup'],
  ['review'],
  ['undo'],
  ['turn'],
  ['checks'],
  ['routing'],
  ['session'],
  ['constraints'],
  ['telemetry'],
  ['agents'],
  ['compress'],
  ['shell'],
  ['models'],
  ['workspace'],
  ['text'],
];

const IMPORT = /^(?:import|export) (type )?(?:[^;'"]*? from )?'([^']+)';|\bimport\('([^']+)'\)/gm;

/** One sentence for each import that breaks a rule. `path` is relative to the repository, with forward slashes. */
export function layerFaults(path, source) {
  const own = folderOf(path);
  if (own !== null && depthOf(own) < 0) return [`${path}: src/${own} is not in scripts/layers.mjs.`];
  return [...source.matchAll(IMPORT)].flatMap(([, typeOnly, named, lazy]) => {
    const specifier = named ?? lazy;
    const target = specifier.startsWith('.') ? posix.join(posix.dirname(path), specifier) : specifier;
    const fault = faultOf(own, target, Boolean(typeOnly));
    return fault ? `${path} imports ${specifier}: ${fault}.` : [];
  });
}

/** The lists of agents. There are three, so that each hook loads only as much of an agent as it needs. */
const REGISTRIES = ['profiles', 'read-turns', 'drivers'].map((name) => `src/agents/${name}.ts`);

/** One sentence for each of `agents` that the file imports from or asks about, unless it is that agent's own. */
export function agentFaults(path, source, agents) {
  if (REGISTRIES.includes(path)) return [];
  const code = source.replace(/^\s*(?:\/\/|\/?\*).*$/gm, '');
  return agents.flatMap((id) => {
    const folder = `src/agents/${id}/`;
    const named = new RegExp(`['"]${id}['"]|\\b${id}:|\\.${id}\\b|\\b${id.toUpperCase()}(?:_|CODE)\\w*`).exec(
      code,
    )?.[0];
    const found = importsOf(path, source).find((target) => target.startsWith(folder)) ?? named;
    return found && !path.startsWith(folder)
      ? `${path} has ${found}: only ${folder} may. Ask a profile or a driver.`
      : [];
  });
}

/** The project's files that it imports, types included, without their endings. */
export function importsOf(path, source) {
  return [...source.matchAll(IMPORT)]
    .map(([, , named, lazy]) => named ?? lazy)
    .flatMap((specifier) => (specifier.startsWith('.') ? posix.join(posix.dirname(path), specifier) : []));
}

function faultOf(own, target, typeOnly) {
  if (target === 'vscode') return own === 'extension' ? null : 'only src/extension may';
  if (own !== null && target.startsWith('webview-ui/')) return 'src does not import a webview';
  const other = folderOf(target);
  if (other === null || other === own) return null;
  if (own === null) return typeOnly || other === 'text' ? null : 'a webview takes only types and src/text from src';
  return depthOf(other) > depthOf(own) ? null : `${other} is not below ${own}`;
}

const folderOf = (path) => /^src\/([^/]+)/.exec(path)?.[1] ?? null;
const depthOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
