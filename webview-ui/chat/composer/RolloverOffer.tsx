import { type ReactElement, useState } from 'react';
import type { RolloverCosts } from '../../../src/session/rollover-rule';
import type { ThreadSize } from '../../../src/session/thread-size';
import { dollars, plural } from '../../../src/text/numbers';
import { Button, IconButton } from '../../common/Button';
import { post } from '../host';
import { compact } from '../text/format';
import { focusPrompt } from './draft';
import { OTHER_KEY } from './keys';

/** Both ways to send the next prompt. Once hidden, it comes back for another thread or when the cache expires. */
export function RolloverOffer({ thread, isOpen }: { thread: ThreadSize; isOpen: boolean }): ReactElement | null {
  const [hidden, setHidden] = useState('');
  const [isUnfolded, setUnfolded] = useState(false);
  const { offer, isCacheWarm, threadId, offersAlways } = thread;
  const occasion = `${threadId} ${isCacheWarm === false}`;
  if (!offer || !isOpen || hidden === occasion) return null;
  function hide(): void {
    setHidden(occasion);
    focusPrompt();
  }
  function always(): void {
    post({ type: 'alwaysRollOver' });
    focusPrompt();
  }
  return (
    <section className="rollover-offer" aria-label="Rollover offer">
      <p className="line">
        <Button kind="link" className="grow" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          <span className="clipped">
            {isCacheWarm === false ? 'Cache expired' : 'Large thread'}: compare a fresh one
          </span>
        </Button>
        <IconButton icon="close" label="Hide the offer" onClick={hide} />
      </p>
      {isUnfolded && <Comparison offer={offer} />}
      {isUnfolded && offersAlways && (
        <p className="muted">
          <Button kind="link" title="Sets promptpilot.rollover to auto" onClick={always}>
            Always
          </Button>{' '}
          roll over without asking, in mid-turn too.
        </p>
      )}
    </section>
  );
}

function Comparison({ offer }: { offer: RolloverCosts }): ReactElement {
  return (
    <>
      <table aria-label="The next request">
        <tbody>
          <Way keys="Enter" name="Go on" size={compact(offer.keep.tokens)} usd={offer.keep.usd} />
          <Way keys={OTHER_KEY} name="Fresh thread" size={`~${compact(offer.fresh.tokens)}`} usd={offer.fresh.usd} />
        </tbody>
      </table>
      <p className="muted">A fresh thread keeps the dialogue and drops tool output. {payOff(offer)}</p>
    </>
  );
}

function Way({
  keys,
  name,
  size,
  usd,
}: {
  keys: string;
  name: string;
  size: string;
  usd: number | null;
}): ReactElement {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <kbd>{keys}</kbd>
      </td>
      <td title="Tokens in the next request">{size}</td>
      {usd !== null && <td title="Input of the next request, at API prices">~{dollars(usd, 2)}</td>}
    </tr>
  );
}

function payOff({ keep, paysOffAfter }: RolloverCosts): string {
  if (keep.usd === null) return '';
  if (paysOffAfter === null) return 'It may not cost less.';
  return paysOffAfter === 1
    ? 'It should cost less at once.'
    : `It should cost less after about ${plural(paysOffAfter, 'request')}.`;
}
