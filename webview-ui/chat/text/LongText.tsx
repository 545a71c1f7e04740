import { type ReactElement, useState } from 'react';
import { sliceWhole } from '../../../src/text/clip';
import { plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';

const CHARACTERS_PER_LINE = 80;
/** Laying out much more than this at once stalls the view. */
const STEP = 20_000;

function previewOf(text: string, lines: number): string {
  const preview = sliceWhole(text, 0, lines * CHARACTERS_PER_LINE)
    .split('\n', lines)
    .join('\n');
  return text.length - preview.length < CHARACTERS_PER_LINE ? text : preview;
}

/** Verbatim text that shows its first lines, and the rest on request. */
export function LongText(props: { text: string; lines: number; as?: 'p' | 'pre' }): ReactElement {
  const { text, lines, as: Tag = 'p' } = props;
  const [steps, setSteps] = useState(0);
  const shown = steps === 0 ? previewOf(text, lines) : sliceWhole(text, 0, steps * STEP);
  const hidden = text.length - shown.length;
  return (
    <>
      <Tag className="verbatim">
        {shown}
        {hidden > 0 && '…'}
      </Tag>
      {(hidden > 0 || steps > 0) && (
        <Button kind="link" className="show-more" onClick={() => setSteps(hidden > 0 ? steps + 1 : 0)}>
          {hidden > 0 ? `Show more (${plural(hidden, 'character')})` : 'Show less'}
        </Button>
      )}
    </>
  );
}
