// Figures from the packaged extension in code-server. `view`, `cards`, `work`, `review` or `turns` runs one part; `turns` takes file counts.
export {};

const [part] = process.argv.slice(2);
if (!part || part === 'view') await import('./editor/view');
if (!part || part === 'cards') await import('./editor/cards');
if (!part || part === 'work') await import('./editor/work');
if (!part || part === 'review') await import('./editor/review');
if (!part || part === 'turns') await import('./editor/turns');
