import * as vscode from 'vscode';
import { registerDiffView } from './diff-view';
import { webviewPage } from './webview-page';

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    registerDiffView(),
    vscode.window.registerWebviewViewProvider('promptpilot.chat', {
      resolveWebviewView: ({ webview }) => webviewPage(webview, context.extensionUri, 'chat'),
    }),
  );
}
