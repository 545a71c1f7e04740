import type { ReactElement } from 'react';
import { oneLine } from '../../../src/text/clip';
import { Folds } from '../parts/Folds';
import { CopyButton } from '../text/CopyButton';
import { Markdown } from '../text/Markdown';

export function PinnedPlan({ plan }: { plan: string }): ReactElement {
  const title = oneLine(/^[#\s]*(.*)/.exec(plan)?.[1] ?? '', 120);
  const content = (): ReactElement => (
    <>
      <Markdown text={plan} />
      <div className="actions">
        <CopyButton text={plan} label="Copy the plan" labelled />
      </div>
    </>
  );
  return (
    <div className="pinned-plan">
      <Folds folds={[{ id: 'plan', label: 'Approved plan', content }]} gist={title} />
    </div>
  );
}
