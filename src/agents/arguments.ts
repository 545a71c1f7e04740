/** Removes the named options, each with its value, in every spelling: `--name x`, `--name=x`, `-n x` and `-nx`. */
export function withoutOptions(args: string[], names: string[]): string[] {
  const holdsValue = (arg: string) => names.some((name) => arg.startsWith(name.startsWith('--') ? `${name}=` : name));
  return args.filter(
    (arg, index) => !names.includes(arg) && !names.includes(args[index - 1] ?? '') && !holdsValue(arg),
  );
}

export function withoutFlags(args: string[], flags: string[]): string[] {
  return args.filter((arg) => !flags.includes(arg));
}

/** The value of the last `--name x` or `--name=x`. */
export function lastValueOf(args: string[], name: string): string | null {
  const index = args.findLastIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return index === -1 ? null : args[index]?.slice(name.length + 1) || (args[index + 1] ?? null);
}
