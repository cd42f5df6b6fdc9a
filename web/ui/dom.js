// Describes elements, and patches the page to match. An element that is still wanted is never
// replaced, so focus, typed text and a press in progress survive every redraw.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["checked", "selected"]);

/** @typedef {Sketch & {draw: () => Child, fallback: () => Child}} Guarded */

/** How each node was last described. @type {WeakMap<Node, {identity: string, props: Props}>} */
const drawn = new WeakMap();

/** @type {Kit["h"]} */
export function h(selector, props, ...children) {
  const hasProps = !!props && typeof props === "object" && !Array.isArray(props) && !("selector" in props);
  return hasProps
    ? { selector, props, children: flatten(children) }
    : { selector, props: {}, children: flatten([/** @type {Child} */ (props), children]) };
}

/** An element that shows `fallback` whenever `draw` throws, or describes something that cannot be made.
 * @param {string} selector @param {Props} props @param {() => Child} draw @param {() => Child} fallback
 * @returns {Guarded} */
export const guarded = (selector, props, draw, fallback) => ({
  selector,
  props,
  children: [],
  draw,
  fallback,
});

/** @param {Element} parent @param {Child} content */
export function patch(parent, content) {
  /** @type {(() => void)[]} */
  const mounts = [];
  const focused = document.activeElement;
  patchChildren(parent, flatten(content), mounts);
  // A browser takes the focus from an element that is moved.
  if (focused instanceof HTMLElement && focused.isConnected && document.activeElement === document.body)
    focused.focus({ preventScroll: true });
  for (const mount of mounts) {
    try {
      mount();
    } catch (error) {
      console.error(error);
    }
  }
}

/** @param {Child} child @returns {(Sketch | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false || child === "") return [];
  return [typeof child === "number" ? String(child) : child];
}

/** @param {Element} parent @param {(Sketch | string)[]} children @param {(() => void)[]} mounts */
function patchChildren(parent, children, mounts) {
  const wanted = identify(children);
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const identity = drawn.get(node)?.identity;
    if (identity && wanted.has(identity)) kept.set(identity, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [identity, child] of wanted) {
    const node = kept.get(identity) ?? create(parent, child, mounts);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child !== "string") {
      patchProps(/** @type {HTMLElement} */ (node), child);
      patchContent(/** @type {Element} */ (node), child, mounts);
    } else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { identity, props: typeof child === "string" ? {} : child.props });
  }
}

/** @param {Element} element @param {Sketch | Guarded} sketch @param {(() => void)[]} mounts */
function patchContent(element, sketch, mounts) {
  if (!("draw" in sketch)) return patchChildren(element, sketch.children, mounts);
  const earlierMounts = mounts.length;
  try {
    patchChildren(element, flatten(sketch.draw()), mounts);
    element.removeAttribute("data-fault");
  } catch (error) {
    if (!element.hasAttribute("data-fault")) console.error(error);
    element.setAttribute("data-fault", "");
    mounts.length = earlierMounts;
    patchChildren(element, flatten(sketch.fallback()), mounts);
  }
}

/** A child is known by its selector, its key, and its place among its likes.
 * @param {(Sketch | string)[]} children */
function identify(children) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return new Map(
    children.map((child) => {
      const kind = typeof child === "string" ? "" : `${child.selector} ${child.props.key ?? ""}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${kind}#${counts.get(kind)}`, child];
    }),
  );
}

/** @param {Element} parent @param {Sketch | string} child @param {(() => void)[]} mounts */
function create(parent, child, mounts) {
  if (typeof child === "string") return document.createTextNode(child);
  const [tag] = child.selector.split(".");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  const { mount } = child.props;
  if (mount) mounts.push(() => mount(/** @type {HTMLElement} */ (element)));
  return element;
}

/** @param {HTMLElement} element @param {Sketch} sketch */
function patchProps(element, { selector, props }) {
  const old = drawn.get(element)?.props ?? {};
  const classes = [...selector.split(".").slice(1), props.class].filter(Boolean).join(" ");
  if (classes !== (element.getAttribute("class") ?? "")) element.setAttribute("class", classes);
  for (const name of Object.keys({ ...old.vars, ...props.vars })) {
    const value = props.vars?.[name];
    if (value !== old.vars?.[name]) element.style.setProperty(`--${name}`, String(value ?? ""));
  }
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (["class", "key", "vars", "mount"].includes(name)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch);
    else if (LIVE_PROPERTIES.has(name)) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (value !== old[name]) {
      setAttribute(element, name, value);
      // Once a field has been edited, it no longer follows its attribute. What is being typed must stay.
      if (name === "value" && element instanceof HTMLInputElement && element !== document.activeElement)
        element.value = String(value ?? "");
    }
  }
}

/** @param {Element} element @param {string} name @param {unknown} value */
function setAttribute(element, name, value) {
  const absent = value === null || value === undefined || (value === false && !name.startsWith("aria-"));
  if (absent) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** @param {Event} event */
function dispatch(event) {
  const listener = drawn.get(/** @type {Node} */ (event.currentTarget))?.props[`on${event.type}`];
  if (typeof listener === "function") listener(event);
}
