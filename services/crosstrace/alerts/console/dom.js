// Builds elements. Every string becomes a text node, so agent text is never parsed as markup.

const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Spell out characters that would hide or reorder text, such as a right-to-left override. */
function visible(text) {
  const code = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return text.replace(UNSEEN, (character) => ("\n\r\t".includes(character) ? character : `‹U+${code(character)}›`));
}

function nodesOf(children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) fragment.append(child);
    else if (child != null && child !== false) fragment.append(visible(String(child)));
  }
  return fragment;
}

function dress(element, classes, rest) {
  const hasAttributes = rest[0]?.constructor === Object;
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(hasAttributes ? rest.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "title") element.title = visible(value ?? "");
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(nodesOf(rest));
  return element;
}

/** html("a.quiet", {href}, "text"): a tag with its classes, optional attributes, then children. */
function html(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, rest);
}

function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

const keyed = (element, key) => element.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Replace an element's children. Focus, and being unfolded, pass to the new element with the same `data-key`. */
function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const unfolded = [...element.querySelectorAll("[open] > summary")].map((summary) => summary.dataset.key);
  element.replaceChildren(nodesOf(children));
  for (const each of unfolded) keyed(element, each)?.parentElement.setAttribute("open", "");
  if (key) keyed(element, key)?.focus({ preventScroll: true });
  return element;
}

/** Return a function that loads and draws. It skips an answer that is overtaken, or that changes nothing. */
function reloader(load, draw) {
  let latest = 0;
  let drawn;
  return async () => {
    const turn = ++latest;
    const data = await load();
    const text = JSON.stringify(data);
    if (turn !== latest || text === drawn) return;
    drawn = text;
    draw(data);
  };
}

/** Make a chart's marks one tab stop, with the arrow keys moving among them. */
function rove(marks) {
  const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  marks.forEach((mark, place) => {
    mark.setAttribute("tabindex", place ? -1 : 0);
    mark.addEventListener("keydown", (event) => {
      if (!steps[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      marks.at((place + steps[event.key]) % marks.length).focus();
    });
  });
}
