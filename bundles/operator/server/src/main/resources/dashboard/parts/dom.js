// The only way in which elements are made. Strings become text nodes, so nothing is ever read as markup.
const SVG = 'http://www.w3.org/2000/svg';

const present = children => children.flat(Infinity).filter(child => child || child === 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  present(children).forEach(child => element.append(child));
  return element;
}

export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

const keyOf = element => element.getAttribute('data-key') || element.getAttribute('href');

/** Replaces the content. The focus moves to the new element with the same `data-key` or `href`. */
export function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && keyOf(document.activeElement);
  parent.replaceChildren();
  fill(parent, {}, children);
  const heir = key && [...parent.querySelectorAll('[data-key], [href]')].find(each => keyOf(each) === key);
  if (heir) heir.focus({ preventScroll: true });
}
