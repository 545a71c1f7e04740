import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads one of our React pages. Its policy allows our own script, styles, icon font and thumbnails, and nothing else. */
export function webviewPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: 'chat' | 'telemetry'): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (file: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, file));
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; img-src blob:; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [assets] };
  webview.html = `<!DOCTYPE html>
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
