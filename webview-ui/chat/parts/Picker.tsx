import type { ReactElement } from 'react';
import { Icon } from '../../common/Icon';

interface PickerProps<Value> {
  label: string;
  icon: string;
  value: Value;
  options: { value: Value; label: string }[];
  onChoose: (value: Value) => void;
}

/** A toolbar button in looks, and a native select for the keyboard and screen readers. */
export function Picker<Value extends string>(props: PickerProps<Value>): ReactElement {
  const { label, icon, value, options, onChoose } = props;
  const current = options.find((option) => option.value === value)?.label ?? value;
  return (
    <span className="picker">
      <Icon name={icon} />
      <span className="clipped" aria-hidden="true">
        {current}
      </span>
      <Icon name="chevron-down" />
      <select
        aria-label={label}
        title={`${label}: ${current}`}
        value={value}
        onChange={({ target }) => onChoose(options[target.selectedIndex]?.value ?? value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </span>
  );
}
