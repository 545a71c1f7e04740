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
