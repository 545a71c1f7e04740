import { randomUUID } from 'node:crypto';

export type WebviewName = 'chat' | 'telemetry';

/** One of our React pages. Its policy allows our own script, styles, icon font and thumbnails, and nothing else. */
export function webviewHtml(page: WebviewName, cspSource: string, address: (file: string) => string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${cspSource}; font-src ${cspSource}; img-src blob:; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>PromptPilot ${page}</title>
<link rel="stylesheet" href="${address(`${page}.css`)}">
</head>
<body>
<div id="root"></div>
<script nonce="${nonce}" src="${address(`${page}.js`)}"></script>
</body>
</html>`;
}
