// Tells what the user wrote from what they pasted: code, stack traces, logs and diffs.

export interface Span {
  start: number;
  end: number;
}

export interface Pasted extends Span {
  kind: 'code' | 'trace';
}

/** A line shows what it is at its ends, and looking no further keeps every pattern cheap. */
const LOOKED_AT_CHARS = 200;
const FENCE = /^\s*(`{3,}|~{3,})[^`]*$|^[^`]*[^`\s]\s*(`{3,})\w*\s*$/;

const TRACE_LINES = [
  /^at (?:async |new )?\S+(?: \[as \w+\])? ?\(.*\)|^at \S+:\d+/,
  /^File ".*", line \d+|^Traceback \(most recent|^During handling of|^Caused by:|^Exception in thread|^\.\.\. \d+ more/,
  /^(?:Uncaught |Unhandled |PHP )?(?:\(in promise\) )?[\w.$:/\\]*(?:Error|Exception|Warning|Fatal error)(?: \[\w+\])?:(?: |$)/,
  /^(?:error|warning|fatal|panic|ERROR|FATAL|WARNING|FAILURE)(?:\[\w+\]| [A-Z]+\d+)?: /,
  /^(?:npm (?:ERR!|error|WARN)|--- FAIL|=== RUN|(?:FAIL|FAILED|PASS|ERROR)(?:\s|$)|E {2,}\S|[●✕✗×✖❯] |make(?:\[\d+\])?: \*)/,
  /^(?:from |#\d+ +|--> )?[\w./\\:@~-]+\.\w+(?::\d+(?::\d+)?(?::| - | \+0x|$)|\(\d+(?:,\d+)?\):)/,
  /^thread '.*' panicked|^goroutine \d+ \[|^#\d+ +0x|^Segmentation fault|^exit status \d|^(?:Expected|Received): /,
  /^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d|^\[?\d\d:\d\d:\d\d|^\[(?:ERROR|WARN\w*|INFO|DEBUG|error|warn|info)\]|^(?:INFO|WARN|DEBUG)\b/,
  /^[A-Z][\w ]{0,30} (?:error|failed|not found|denied): \S|\(\w+(?:Error|Exception)\)$|^(?:\w+\.)+\w+(?:Error|Exception)$|^==\d+==|^PS [A-Z]:\\|^(?:DETAIL|HINT): /,
  /^[\w./+-]+: (?:fatal |line \d+: )?(?:error|warning|cannot|command not found)\b|^\*\* \(\w/,
  /^\d+:\d+ +(?:error|warning) |^>? ?\d* +\| |^[\^~]{2,}$|^\$ \S/,
];

const CODE_LINES = [
  /^diff --git |^@@ -\d|^(?:---|\+\+\+) [ab/]|^(?:<{7}|>{7}) |^#include\b|^#!\//,
  /^(?:export |pub |async |public |private |static )*(?:def|fn|func|function) [\w(*]+.*[({]/,
  /^(?:export )?(?:const|let|var|val) (?:mut )?[\w{}[\], ]+(?::[^=]+)? = |^class \w+(?:\(.*\))?:$/,
  /^import .* from ['"]|^from [\w.]+ import |^import [\w.]+;?$|^[\w.[\]]+ [-+:]?= \S+$/,
  /^(?:SELECT .*(?:FROM|,)|INSERT INTO |UPDATE \S+ SET |DELETE FROM |(?:CREATE|ALTER|DROP) (?:TABLE|INDEX) |FROM |WHERE )/,
  /^\{\s*["{]|^\[\s*[{"]|^"[^"]+": |^<\/?[a-zA-Z][^>]*>(?:.*>)?$|^[}\])]+[;,]?$|^\{$|^\/\/ |^\/\*/,
];
const CODE_LINE_ENDING = /(?:[)=>\w] ?\{|[)\]}];|=.*;)$/;
/** Words and sentence punctuation alone, opening as no log or program does. It spares most prompts the patterns. */
const PLAIN_PROSE =
  /^(?!npm |diff |thread |import |from |exit |goroutine |During |Exception |Segmentation )(?:[A-Za-z][a-z]+ [^:;(){}=]*)?$/;
const LIST_ITEM = /^(?:[-*•]|\d+[.)]) /;

export function findPasted(text: string): Pasted[] {
  const blocks: Pasted[] = [];
  let fence: string | null = null;
  let open: Pasted | null = null;
  let inDiff = false;
  for (const { 0: line, index: start } of text.matchAll(/^.*$/gm)) {
    const end = start + line.trimEnd().length;
    if (line === '' && text[start - 1] === '\r') continue;
    if (fence !== null && open) {
      if (end > start) open.end = end;
      if (line.trim().startsWith(fence) || line.trimEnd().endsWith(fence)) [fence, open] = [null, null];
      continue;
    }
    const opening = line.length <= LOOKED_AT_CHARS && /```|~~~/.test(line) ? FENCE.exec(line) : null;
    if (opening) {
      fence = opening[1] ?? opening[2] ?? '```';
      open = { kind: 'code', start: start + line.indexOf(fence), end };
      blocks.push(open);
      continue;
    }
    inDiff = line.startsWith('@@ -') || (inDiff && /^[-+ ]/.test(line));
    const kind = kindOfLine(line.trim());
    const continues = inDiff || (/^(?:\t| {2})/.test(line) && end > start && !LIST_ITEM.test(line.trim()));
    if (open && (kind || continues)) open.end = end;
    else if (kind) {
      open = { kind, start: end - line.trim().length, end };
      blocks.push(open);
    } else open = null;
  }
  return blocks;
}

function kindOfLine(line: string): Pasted['kind'] | null {
  if (PLAIN_PROSE.test(line)) return null;
  const head = line.slice(0, LOOKED_AT_CHARS);
  if (TRACE_LINES.some((pattern) => pattern.test(head))) return 'trace';
  return CODE_LINES.some((pattern) => pattern.test(head)) || CODE_LINE_ENDING.test(line.slice(-80)) ? 'code' : null;
}

/** Inline code and quoted text, marks included. An apostrophe inside a word opens nothing. */
const QUOTED =
  /`[^`\n]{1,500}`|(?<!\d)"[^"\n]{1,500}"|“[^“”\n]{1,500}”|«[^«»\n]{1,500}»|「[^「」\n]{1,500}」|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,200}['’](?![\p{L}\p{N}])/gu;

export function findQuoted(text: string): Span[] {
  // The pattern is slow to compile, and an apostrophe inside a word is the only such mark in most prompts.
  if (!/[`"“«「‘]|(?<![a-z])'/.test(text)) return [];
  return [...text.matchAll(QUOTED)].map(({ 0: quoted, index }) => ({ start: index, end: index + quoted.length }));
}

/** The text with the spans overwritten, so that positions in it still hold for the original. */
export function overwrite(text: string, spans: Span[], filler: string): string {
  let result = '';
  for (const { start, end } of spans) result += text.slice(result.length, start) + filler.repeat(end - start);
  return result + text.slice(result.length);
}

/** What the user wrote themselves, at its original positions: pastes become blank lines and quotations `_`s. */
export function ownWords(text: string, pasted: Span[] = findPasted(text)): string {
  const prose = overwrite(text, pasted, '\n');
  return overwrite(prose, findQuoted(prose), '_').replaceAll('’', "'");
}
