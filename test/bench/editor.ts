// Figures from the packaged extension in code-server. `view` or `turns` runs one part, and `turns` takes file counts.
export {};

const [part] = process.argv.slice(2);
if (part !== 'turns') await import('./editor/view');
if (part !== 'view') await import('./editor/turns');
