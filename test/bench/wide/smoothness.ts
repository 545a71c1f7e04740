import type { Chat } from '../../e2e/editor/support/chat';

const TYPED = 'the quick brown fox jumps over the lazy dog and goes on typing for a while';

/** Records the time from each key press until the frame that shows its effect is painted. */
export const TIME_KEYS = `
  window.latencies = [];
  window.addEventListener('keydown', ({ key, timeStamp }) => {
    const latest = () => document.querySelector('.turn:last-child:has(.route)');
    const before = latest();
    const check = () => {
      if (key === 'Enter' && [null, before].includes(latest())) return requestAnimationFrame(check);
      setTimeout(() => latencies.push(performance.now() - timeStamp));
    };
    requestAnimationFrame(check);
  }, true)`;

export async function latenciesOf(chat: Chat, steps: () => Promise<void>): Promise<number[]> {
  await chat.frame.evaluate('latencies = []');
  await steps();
  await chat.frame.waitForTimeout(300);
  return chat.frame.evaluate('latencies');
}

export const typing = (chat: Chat) => latenciesOf(chat, () => chat.box.pressSequentially(TYPED, { delay: 40 }));

/** Frame times while the chat scrolls 60 px a frame, turning round at each end. */
export const scrolling = (chat: Chat): Promise<number[]> =>
  chat.frame.evaluate(`(async () => {
    const scroller = document.querySelector('.scroller');
    const stamps = [];
    for (let step = -60; stamps.length < 240; ) {
      const top = scroller.scrollTop;
      scroller.scrollBy(0, step);
      if (scroller.scrollTop === top) step = -step;
      stamps.push(await new Promise(requestAnimationFrame));
    }
    return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
  })()`);
