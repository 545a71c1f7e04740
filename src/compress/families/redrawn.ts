import type { Family } from '../family';
import { flatMap, isBlank, sectionsOf, soundsLikeTrouble } from '../lines';

/** How `gh run watch` and `watch` start a screen. A form feed stands for the code that clears one. */
const NEW_SCREEN = /^(?:\f|Refreshing .{0,40}every \d|Every [\d.]{1,8}s: )/m;
/** What changes while a line stays the same line: its mark, its times and its counters. */
const STATE =
  /^[^\w✗✘✖×]+|\d\d:\d\d(?::\d\d)?|\d{1,9}(?:\/\d{1,9}|(?:\.\d{1,9})? ?(?:%|ms|[smh](?![a-z])|seconds?|minutes?))/g;

/** A status that is drawn again and again. A screen goes only if the next one draws every line of it anew. */
export const redrawn: Family = {
  name: 'redrawn',
  sign: NEW_SCREEN,
  shorten(lines, job) {
    const screens = sectionsOf(lines, (line) => NEW_SCREEN.test(line));
    const kept = flatMap(screens, (screen, index) => {
      const next = new Set(screens[index + 1]?.map(subjectOf));
      return next.size > 0 && screen.every((line) => isBlank(line) || next.has(subjectOf(line))) ? [] : screen;
    });
    job.leaveOut('earlier states of a redrawn status', lines.length - kept.length);
    return kept.map((line) => (line.startsWith('\f') ? line.slice(1) : line));
  },
};

function subjectOf(line: string): string {
  return soundsLikeTrouble(line) ? line : line.replace(STATE, '');
}
