import { type ReactElement, useId, useState } from 'react';
import type { ChatStatus, SessionView } from '../../../src/extension/chat/protocol';
import { clip } from '../../../src/text/clip';
import { plural } from '../../../src/text/numbers';
import { Button } from '../../common/Button';
import { ProjectChecks } from '../checks/ProjectChecks';
import { saveDraftNow } from '../composer/draft';
import { post } from '../host';
import { Picker } from '../parts/Picker';
import { Constraints } from './Constraints';
import { EarlierConstraints } from './EarlierConstraints';
import { Gauge, sizeText } from './Gauge';
import { PinnedPlan } from './PinnedPlan';
import { ProjectFileHint } from './ProjectFile';

function chooseFolder(path: string): void {
  saveDraftNow();
  post({ type: 'chooseFolder', path });
}

export function SessionBar({ status: { session, folders, folder } }: { status: ChatStatus }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const panelId = useId();
  const summary = `${plural(session.turns, 'turn')} · ${plural(session.constraints.length, 'constraint')}`;
  return (
    <div className="session">
      <EarlierConstraints session={session} />
      {!isOpen && <ProjectFileHint session={session} onReview={() => setOpen(true)} />}
      {session.plan && <PinnedPlan plan={session.plan} />}
      <div className="session-bar">
        <Button
          kind="quiet"
          icon={isOpen ? 'chevron-down' : 'chevron-right'}
          aria-label={`Session: ${summary}`}
          aria-expanded={isOpen}
          aria-controls={isOpen ? panelId : undefined}
          onClick={() => setOpen(!isOpen)}
        >
          <span className="clipped" title={summary}>
            {summary}
          </span>
        </Button>
        {session.thread && <Gauge thread={session.thread} />}
        {folder !== null && folders.length > 1 && (
          <Picker
            label="Folder"
            icon="root-folder"
            value={folder}
            options={folders.map(({ name, path }) => ({ value: path, label: name }))}
            onChoose={chooseFolder}
          />
        )}
      </div>
      {isOpen && (
        <section id={panelId} className="session-panel stack" aria-label="Session">
          <Constraints session={session} />
          <ProjectChecks />
          <Memory session={session} />
        </section>
      )}
    </div>
  );
}

function Memory({ session: { carried, turns, handoffGoal, thread } }: { session: SessionView }): ReactElement {
  return (
    <>
      <h2>Memory</h2>
      {handoffGoal && <p>From the handoff: {clip(handoffGoal, 400)}</p>}
      <p className="muted">
        {turns === 0
          ? 'Each turn will leave one line here.'
          : `Carrying ${carried.length} of ${plural(turns, 'turn')}.`}
        {thread && ` ${sizeText(thread)}`}
      </p>
      {carried.length > 0 && (
        <ol className="bullets" start={Math.max(1, turns - carried.length + 1)} aria-label="Carried turns">
          {carried.map((record, index) => (
            <li key={index}>{record}</li>
          ))}
        </ol>
      )}
    </>
  );
}
