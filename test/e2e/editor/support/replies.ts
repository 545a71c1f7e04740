import { nineFields } from '../../../support/small-model';

/** A small model's reply, with a reason for the card to show. */
export const specReply = (fields: object) => ({
  text: JSON.stringify(nineFields({ reason: 'A clear, local change.', ...fields })),
});

/** A reply that the model holds back until `release`. */
export function heldReply(reply: object) {
  let release: () => void;
  const held = new Promise((resolve) => {
    release = () => resolve(reply);
  });
  return { respond: () => held, release };
}
