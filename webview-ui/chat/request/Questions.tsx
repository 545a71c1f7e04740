import { type ReactElement, useState } from 'react';
import type { Question } from '../../../src/agents/requests';
import { Button } from '../../common/Button';
import { Numbered, type OnAnswer, Words } from './parts';

interface Given {
  chosen: string[];
  typed: string;
}

const NOTHING: Given = { chosen: [], typed: '' };

export function Questions({ questions, onAnswer }: { questions: Question[]; onAnswer: OnAnswer }): ReactElement {
  const [given, setGiven] = useState(() => questions.map(() => NOTHING));
  const answers = given.map(({ chosen, typed }) => (typed.trim() === '' ? chosen : [...chosen, typed]));
  const isComplete = answers.every((answer) => answer.length > 0);
  const isOneClick = questions.length === 1 && !questions[0]?.isMultiple;

  function send(): void {
    if (isComplete) onAnswer?.({ kind: 'reply', answers });
  }

  function choose(index: number, label: string): void {
    const { chosen, typed } = given[index] ?? NOTHING;
    const toggled = chosen.includes(label) ? chosen.filter((each) => each !== label) : [...chosen, label];
    if (isOneClick) onAnswer?.({ kind: 'reply', answers: [[label]] });
    else setGiven(given.with(index, { chosen: questions[index]?.isMultiple ? toggled : [label], typed }));
  }

  return (
    <>
      {questions.map(({ question, options, isSecret }, index) => {
        const { chosen, typed } = given[index] ?? NOTHING;
        return (
          <fieldset key={index} className="question stack" disabled={!onAnswer}>
            <legend className="verbatim">{question}</legend>
            {options.map(({ label, description }, place) => (
              <Numbered
                key={place}
                number={place + 1}
                className="option"
                aria-pressed={isOneClick ? undefined : chosen.includes(label)}
                onClick={() => choose(index, label)}
              >
                <span>
                  {label} <span className="muted description">{description}</span>
                </span>
              </Numbered>
            ))}
            {onAnswer && (
              <Words
                label="Type an answer"
                value={typed}
                isSecret={isSecret}
                onChange={(words) => setGiven(given.with(index, { chosen, typed: words }))}
                onEnter={send}
              />
            )}
          </fieldset>
        );
      })}
      {onAnswer && (!isOneClick || isComplete) && (
        <div className="actions">
          <Button kind="primary" disabled={!isComplete} onClick={send}>
            Answer
          </Button>
        </div>
      )}
    </>
  );
}
