import type { ReactElement } from 'react';
import { Button, IconButton } from '../../common/Button';
import { ask, checksView } from './state';

export function ProjectChecks(): ReactElement {
  const { commands } = checksView.use();
  function add(form: HTMLFormElement): void {
    const command = `${new FormData(form).get('command')}`.trim();
    if (command) ask({ kind: 'add', commands: [command] });
    form.reset();
  }
  return (
    <>
      <h2>Checks</h2>
      <p className="muted">They run in this project after each turn that changes code, outside the agent's sandbox.</p>
      {commands.map((command) => (
        <p key={command} className="line">
          <code className="grow">{command}</code>
          <IconButton icon="close" label={`Remove ${command}`} onClick={() => ask({ kind: 'remove', command })} />
        </p>
      ))}
      <form
        className="line"
        onSubmit={(event) => {
          event.preventDefault();
          add(event.currentTarget);
        }}
      >
        <input name="command" className="grow" aria-label="New check" placeholder="npm test" />
        <Button type="submit" aria-label="Add the check">
          Add
        </Button>
      </form>
    </>
  );
}
