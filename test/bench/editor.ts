// `turns` times the way from Enter to the model, and takes file counts. `view` and `cards` are rows of the wide benchmark.
export {};

const [part] = process.argv.slice(2);
if (part !== 'turns') await (await import('./wide/run')).run([part === 'cards' ? 'editor-card' : 'editor']);
if (!part || part === 'turns') await import('./editor/turns');
