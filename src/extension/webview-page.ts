import * as vscode from 'vscode';
import { type WebviewName, webviewHtml } from './webview-html';

export function webviewPage(webview: vscode.Webview, extensionUri: vscode.Uri, page: WebviewName): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [assets] };
  webview.html = webviewHtml(page, webview.cspSource, address);
}
