/** `find`, asked once for each key. */
export function remembered<Value>(find: (key: string) => Value): (key: string) => Value {
  const found = new Map<string, { value: Value }>();
  return (key) => {
    const known = found.get(key) ?? { value: find(key) };
    found.set(key, known);
    return known.value;
  };
}
