/** One window's workspace state. Like the editor's, it holds JSON. */
export function memento(start = {}) {
  const values = structuredClone(start);
  return {
    values,
    get: (key) => values[key],
    async update(key, value) {
      if (value === undefined) delete values[key];
      else values[key] = JSON.parse(JSON.stringify(value));
    },
  };
}
