import type { ReactElement } from 'react';
import { post } from '../host';
import { splitPath } from '../text/format';
import { CappedList } from './CappedList';
import { Chip } from './Chip';

export function FileChips({ label, paths }: { label: string; paths: string[] }): ReactElement {
  return (
    <CappedList className="chips" label={label} items={paths} first={5}>
      {(path) => (
        <Chip icon="file" label={splitPath(path).name} tooltip={path} onOpen={() => post({ type: 'openFile', path })} />
      )}
    </CappedList>
  );
}
