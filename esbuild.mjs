import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { thirdPartyNotices } from './scripts/third-party-notices.mjs';

const sourcemap = process.argv.includes('--sourcemap') && 'inline';
const shared = { bundle: true, minify: true, metafile: true, sourcemap };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // The CommonJS build of jsonc-parser cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
};

/**
 * Whatever the source reaches with import() gets a file of its own, so that starting up neither parses nor runs it.
 * esbuild splits only ES modules, and VS Code loads only CommonJS, so each file is converted afterwards.
 */
async function splitProgram(name, entry) {
  const splitting = { format: 'esm', splitting: true, chunkNames: `${name}-[hash]`, write: false };
  const result = await build({ ...forNode, ...splitting, entryPoints: { [name]: entry } });
  for (const { path, text } of result.outputFiles) {
    const asCommonJs = { format: 'cjs', platform: 'node', supported: { 'dynamic-import': false } };
    const { code } = await transform(text, { ...asCommonJs, minify: true, sourcemap });
    writeFileSync(path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  }
  return result;
}

/** `#claude-mod`, as text. It is not minified, because Claude Code reads the source for the calls that it makes. */
async function claudeMod() {
  const textOf = async (folder) => {
    const entryPoints = [`src/agents/claude/${folder}/register.ts`];
    const { outputFiles } = await build({
      entryPoints,
      bundle: true,
      format: 'esm',
      platform: 'neutral',
      write: false,
    });
    return JSON.stringify(outputFiles[0].text);
  };
  const [mod, rollover, typed] = await Promise.all(['mod', 'rollover', 'typed'].map(textOf));
  writeFileSync(
    'dist/claude-mod.mjs',
    `export default ${mod};\nexport const rollover = ${rollover}, typed = ${typed};\n`,
  );
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await claudeMod();
const results = await Promise.all([
  splitProgram('extension', 'src/extension/main.ts'),
  splitProgram('prpt', 'src/cli/start.ts'),
  splitProgram('prpt-main', 'src/cli/main.ts'),
  splitProgram('hook', 'src/hook/start.ts'),
  splitProgram('hook-main', 'src/hook/main.ts'),
  build({
    ...shared,
    entryPoints: { chat: 'webview-ui/chat/main.tsx', telemetry: 'webview-ui/telemetry/main.tsx' },
    outdir: 'dist/webview',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
  }),
]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results));
