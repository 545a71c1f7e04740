import type { ReactElement } from 'react';
import { Icon } from '../../common/Icon';

interface PickerProps<Value> {
  label: string;
  icon?: string;
  /** Empty while nothing is chosen. */
  value: Value;
  options: { value: Value; label: string }[];
  /** Why options are missing. */
  note?: string;
  onChoose: (value: Value) => void;
}

/** A toolbar button in looks, and a native select for the keyboard and screen readers. */
export function Picker<Value extends string>(props: PickerProps<Value>): ReactElement {
  const { label, icon, value, options, note, onChoose } = props;
  const current = options.find((option) => option.value === value)?.label ?? value;
  return (
    <span className="picker">
      {icon && <Icon name={icon} />}
      <span className="clipped" aria-hidden="true">
        {current || label}
      </span>
      <Icon name="chevron-down" />
      <select
        aria-label={label}
        title={`${label}: ${current || 'not chosen here'}`}
        value={value}
        onChange={({ target }) => onChoose(options.find((option) => option.value === target.value)?.value ?? value)}
      >
        {value === '' && (
          <option value="" disabled>
            {label}
          </option>
        )}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
        {note && <option disabled>{note}</option>}
      </select>
    </span>
  );
}
