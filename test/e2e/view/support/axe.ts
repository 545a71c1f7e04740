import axe from 'axe-core';
import type { Frame, Page } from 'playwright-core';

/** axe-core's serious and critical findings in a webview, one line each. */
export async function seriousAxeFindings(view: Frame | Page): Promise<string[]> {
  if (!(await view.evaluate("'axe' in window"))) await view.evaluate(axe.source);
  const violations = await view.evaluate<axe.Result[]>(
    "axe.run(document.body, { iframes: false, resultTypes: ['violations'] }).then(({ violations }) => violations)",
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}
