import type { ReactElement } from 'react';
import type { Page } from '../../src/extension/telemetry/protocol';
import { count } from '../../src/text/numbers';
import { IconButton } from '../common/Button';

interface FiltersProps<Choice> {
  /** What the table lists, such as "turns". */
  noun: string;
  placeholder: string;
  text: string;
  choice: { label: string; any: string; options: Choice[]; value: Choice | null };
  page: Page<unknown>;
  onChange(text: string, choice: Choice | null, page: number): void;
}

/** The search box, drop-down and pager above a table. */
export function Filters<Choice extends string>(props: FiltersProps<Choice>): ReactElement {
  const { noun, placeholder, text, choice, page, onChange } = props;
  const end = page.offset + page.rows.length;
  // A disabled button would drop the keyboard's focus on reaching the last page.
  const pageButton = (icon: string, label: string, step: number, possible: boolean): ReactElement => (
    <IconButton
      icon={icon}
      label={`${label} ${noun}`}
      aria-disabled={!possible}
      onClick={() => possible && onChange(text, choice.value, page.page + step)}
    />
  );
  return (
    <div className="filters">
      <input
        type="search"
        aria-label={`Filter ${noun}`}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => onChange(target.value, choice.value, 0)}
      />
      <select
        aria-label={choice.label}
        value={choice.value ?? ''}
        onChange={({ target }) => onChange(text, choice.options.find((option) => option === target.value) ?? null, 0)}
      >
        <option value="">{choice.any}</option>
        {choice.options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
      <div className="pager">
        <span className="muted" role="status">
          {page.total === 0 ? `No ${noun}` : `${count(page.offset + 1)}–${count(end)} of ${count(page.total)}`}
        </span>
        {pageButton('chevron-left', 'Newer', -1, page.offset > 0)}
        {pageButton('chevron-right', 'Older', 1, end < page.total)}
      </div>
    </div>
  );
}
