export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call or a process failed with this code, such as ENOENT or 1. */
export function hasCode(error: unknown, code: string | number): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}

export const isDiskFull = (error: unknown): boolean => hasCode(error, 'ENOSPC') || hasCode(error, 'EDQUOT');

/** Null where the file or folder does not exist. Another process may delete one at any moment. */
export async function unlessMissing<Result>(reading: Promise<Result>): Promise<Result | null> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return null;
    throw error;
  }
}

/** Null if the call throws, as for a path that is missing, unreadable or not of the kind that it needs. */
export function unlessFailing<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}
