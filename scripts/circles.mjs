/** `imports` maps each file to those that it imports. Gives a circle, as its files, for each import that closes one. */
export function circlesIn(imports) {
  const circles = [];
  const finished = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file]);
    else if (!finished.has(file)) {
      for (const target of new Set(imports.get(file))) visit(target, [...trail, file]);
      finished.add(file);
    }
  }
  for (const file of imports.keys()) visit(file, []);
  return circles;
}
