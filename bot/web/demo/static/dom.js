export const byId = (id) => document.getElementById(id);

/** Strings become text nodes, never markup. Children that are false or empty are left out. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}
