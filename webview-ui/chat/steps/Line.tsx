import { type ReactElement, type ReactNode, useState } from 'react';
import { oneLine } from '../../../src/text/clip';
import { Button } from '../../common/Button';
import { Icon } from '../../common/Icon';

const TITLE_LENGTH = 300;

interface LineProps {
  icon: string;
  title: string;
  isCode?: boolean;
  /** How it ended, at the end of the line. */
  result?: string | false;
  isBad?: boolean;
  isRunning?: boolean;
  /** What a click does, for a line that does not unfold. */
  onOpen?(): void;
  /** Called only while the line is unfolded. */
  children?(): ReactNode;
}

/** One line for a step, which unfolds to the rest of it. */
export function Line({ icon, title, isCode, result, isBad, isRunning, onOpen, children }: LineProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const Text = isCode ? 'code' : 'span';
  const text = oneLine(title, TITLE_LENGTH);
  return (
    <>
      <Button
        kind="quiet"
        className={isBad ? 'step-line error' : 'step-line'}
        title={text}
        aria-expanded={children && isOpen}
        onClick={onOpen ?? (() => setOpen(!isOpen))}
      >
        <Icon name={isRunning ? 'loading' : icon} spin={isRunning} />
        <Text className="clipped grow">{text}</Text>
        {result && <span className="result">{result}</span>}
      </Button>
      {isOpen && <div className="fold stack">{children?.()}</div>}
    </>
  );
}
