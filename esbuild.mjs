import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { thirdPartyNotices } from './scripts/third-party-notices.mjs';

const shared = { bundle: true, minify: true, metafile: true, sourcemap: process.argv.includes('--sourcemap') };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // The CommonJS build of jsonc-parser cannot be bundled.
  mainFields: ['module', 'main'],
  // Turns import() into a deferred require().
  supported: { 'dynamic-import': false },
};

/** Large packages get a file each, so that starting up neither parses nor runs them. Reach them with import(). */
const largePackages = {
  '@anthropic-ai/sdk': 'anthropic',
  openai: 'openai',
  '@pydantic/genai-prices': 'prices',
};

const keepLargePackagesApart = {
  name: 'keep-large-packages-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) =>
      Object.hasOwn(largePackages, path) ? { path: `./${largePackages[path]}.cjs`, external: true } : undefined,
    );
  },
};

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...forNode,
    entryPoints: { extension: 'src/extension/main.ts', prpt: 'src/cli/main.ts', hook: 'src/hook/main.ts' },
    external: ['vscode'],
    plugins: [keepLargePackagesApart],
  }),
  build({ ...forNode, entryPoints: Object.entries(largePackages).map(([name, out]) => ({ in: name, out })) }),
  build({
    ...shared,
    entryPoints: { chat: 'webview-ui/chat/main.tsx', telemetry: 'webview-ui/telemetry/main.tsx' },
    outdir: 'dist/webview',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
  }),
]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results));
