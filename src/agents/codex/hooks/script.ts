// In code mode the model writes a script, and a replaced output throws inside it. That loses nothing only when
// the script runs one command and does nothing but print the result.

const MAX_SCRIPT_CHARACTERS = 100_000;
/** Template strings with `${…}` are left out, so their scripts never match. */
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\$]|\\.|\$(?!\{))*`|["'`].*/gs;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '\n': '' };

// These match a script without blanks, in which each string has become `#<its number>`.
const CALL = String.raw`awaittools\.exec_command\(\{[\w#:,.[\]]*\}\)`;
const PRINTS_AT_ONCE = new RegExp(String.raw`^text\((?:${CALL}|\(${CALL}\)\.output|JSON\.stringify\(${CALL}\))\);?$`);
const PRINTS_A_VARIABLE = new RegExp(
  String.raw`^(?:const|let|var)(\w+)=${CALL};?(?:text\((?:\1(?:\.\w+)?|JSON\.stringify\(\1\))\);?)+$`,
);
const PRINTS_THE_OUTPUT = /text\((?:JSON\.stringify\()?\w+(?:\.output)?\)/;

/** The one command that the script runs and prints, or null if it does anything else. */
export function onlyCommandOf(script: string): string | null {
  if (script.length > MAX_SCRIPT_CHARACTERS) return null;
  const strings: string[] = [];
  const shape = script
    .replace(/^\/\/ @exec: ?\{ ?"yield_time_ms": ?\d+ ?\}\n/, '')
    .replace(STRING, (literal) => `#${strings.push(stringValue(literal)) - 1}`)
    .replace(/\s+/g, '');
  const onlyPrints = PRINTS_AT_ONCE.test(shape) || (PRINTS_A_VARIABLE.test(shape) && PRINTS_THE_OUTPUT.test(shape));
  if (!onlyPrints) return null;
  for (const [, name, quotedName, value] of shape.matchAll(/[{,](?:(\w+)|#(\d+)):#(\d+)(?=[,}])/g)) {
    if ((name ?? strings[Number(quotedName)]) === 'cmd') return strings[Number(value)] ?? null;
  }
  return null;
}

function stringValue(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, character: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? character),
    );
}
