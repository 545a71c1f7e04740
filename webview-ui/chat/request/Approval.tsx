import { type ReactElement, useState } from 'react';
import type { Approval as Asked } from '../../../src/agents/requests';
import { CodeBlock } from '../text/CodeBlock';
import { Diff } from '../text/Diff';
import { LongText } from '../text/LongText';
import { Numbered, type OnAnswer, Words } from './parts';

/** A character that draws nothing, or turns the text around, could make a command look like another. */
function spelledOut(text: string): string {
  return text.replace(/\r\n|(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) =>
    mark === '\r\n' ? '\n' : `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
}

export function Approval({ approval, onAnswer }: { approval: Asked; onAnswer: OnAnswer }): ReactElement {
  const { title, code, edits, notes, always } = approval;
  const [reason, setReason] = useState('');
  const deny = (): void => onAnswer?.({ kind: 'deny', reason });
  return (
    <>
      <h3>{title}</h3>
      {code !== null && <CodeBlock code={spelledOut(code)} lines={1000} copyLabel="Copy what it asks" />}
      {edits.map(({ path, diff }) => (
        <figure key={path}>
          <figcaption>{spelledOut(path)}</figcaption>
          <Diff diff={spelledOut(diff)} />
        </figure>
      ))}
      {notes.map((note) => (
        <div key={note} className="muted">
          <LongText text={note} lines={4} />
        </div>
      ))}
      {onAnswer && (
        <>
          <div className="actions">
            <Numbered number={1} kind="primary" onClick={() => onAnswer({ kind: 'allow' })}>
              Allow
            </Numbered>
            {always && (
              <Numbered number={2} title={always} onClick={() => onAnswer({ kind: 'always' })}>
                Always allow
              </Numbered>
            )}
            <Numbered number={3} onClick={deny}>
              Deny
            </Numbered>
          </div>
          {always && <p className="muted">Always allow: {spelledOut(always)}.</p>}
          <Words label="Deny with a reason" value={reason} onChange={setReason} onEnter={deny} />
        </>
      )}
    </>
  );
}
