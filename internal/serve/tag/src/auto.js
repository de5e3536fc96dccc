// The tag with automatic placement: one slot after the article's first paragraphs, and one at its end.

import { findArticle, lengthOf } from "./article.js";
import "./tag.js";

/** The prose that comes before the first slot, and between the two, in characters. */
const MIN_BEFORE = 300;
const MIN_BETWEEN = 600;
/** The least width of a slot: in pixels, and as a share of the text's. */
const MIN_WIDTH = 240;
const MIN_SHARE = 0.8;
/** Shorter than the tag's own wait, so that these slots share a request with the page's others. */
const SETTLE_MS = 20;
/** How many changes of one page are searched for an article that is still to come. */
const MAX_SEARCHES = 50;
/** What still belongs to the article when it follows the last paragraph. */
const ARTICLE_PARTS = "p,ul,ol,dl,table,pre,blockquote,figure";
const HEADINGS = "h1,h2,h3,h4,h5,h6";

/** @type {HTMLElement[]} */
let slots = [];
/** @type {Element | undefined} */
let firstParagraph;
let searchedURL = "";
let searches = 0;
/** @type {number | undefined} */
let pending;

/**
 * Lines the slot up with the paragraph, for themes that set a width or a colour on paragraphs alone.
 * @param {HTMLElement} slot
 * @param {Element} paragraph
 */
const matchParagraph = (slot, paragraph) => {
  const text = paragraph.getBoundingClientRect();
  const box = slot.getBoundingClientRect();
  if (box.width > text.width + 1) {
    slot.style.maxWidth = text.width + "px";
    const centred = Math.abs(text.left + text.right - box.left - box.right) < 2;
    slot.style.marginInline = centred ? "auto" : `${text.left - box.left}px 0`;
  }
  const { color } = getComputedStyle(paragraph);
  if (getComputedStyle(slot).color != color) slot.style.color = color;
};

/**
 * Puts a slot after the anchor, unless it would not have a row of the article to itself.
 * @param {string} name
 * @param {Element} anchor
 * @param {Element} paragraph The one whose width it takes.
 */
const insert = (name, anchor, paragraph) => {
  const slot = document.createElement("div");
  slot.style.marginBlock = "24px";
  const { bottom } = anchor.getBoundingClientRect();
  anchor.after(slot);
  matchParagraph(slot, paragraph);
  slot.style.display = "flow-root"; // as an ad will be: beside a float, it shows how little room is left
  if (name == "auto-end") slot.style.clear = "both";
  const box = slot.getBoundingClientRect();
  if (box.top < bottom || box.width < Math.max(MIN_WIDTH, paragraph.clientWidth * MIN_SHARE)) {
    slot.remove();
    return false;
  }
  slot.dataset.trafny = name;
  const passback = document.querySelector("template[data-trafny-passback]");
  if (passback) slot.append(passback.cloneNode(true));
  slots.push(slot);
  return true;
};

/**
 * Whether the element announces what follows it.
 * @param {Element} element
 */
const leadsIn = (element) => element.matches(HEADINGS) || /:\s*$/.test(element.textContent || "");

const placeSlots = () => {
  const article = findArticle();
  if (!article) return;
  const { container, paragraphs } = article;
  firstParagraph = paragraphs[0].element;
  const last = paragraphs[paragraphs.length - 1].element;

  paragraphs.some(
    ({ element }, i) =>
      i > 0 &&
      lengthOf(paragraphs.slice(0, i + 1)) >= MIN_BEFORE &&
      lengthOf(paragraphs.slice(i + 1)) >= MIN_BETWEEN &&
      // Below what the reader sees, a slot moves nothing when it comes or collapses.
      element.getBoundingClientRect().bottom > innerHeight &&
      // It parts no paragraph from the list, quotation or code that the paragraph brings in.
      !leadsIn(element) &&
      !element.nextElementSibling?.matches("ul,ol,dl,table,pre,blockquote") &&
      insert("auto-top", element, element),
  );

  let end = last;
  for (let next = last; next != container && (next = /** @type {Element} */ (next.nextElementSibling)); ) {
    if (!next.clientHeight || leadsIn(next)) continue;
    if (!next.matches(ARTICLE_PARTS) && !next.querySelector("pre,table,figure")) break;
    end = next;
  }
  // In a row of a grid there is no room, so try further out.
  while (end != document.body && !insert("auto-end", end, last) && end != container) {
    end = /** @type {Element} */ (end.parentElement);
  }
};

/** Places the slots, and places them anew when a single-page app has changed the article. */
const update = () => {
  pending = 0;
  if (document.readyState == "loading") return;
  const url = location.href.split("#")[0];
  if (url != searchedURL) searches = 0;
  else if (firstParagraph?.isConnected && slots.every((slot) => slot.isConnected)) return;
  searchedURL = url;
  if (++searches > MAX_SEARCHES) return;
  try {
    for (const slot of slots) slot.remove();
    slots = [];
    firstParagraph = undefined;
    placeSlots();
  } catch {} // Nothing is thrown into the page.
};

if (!document._trafnyAuto) {
  document._trafnyAuto = true;
  new MutationObserver(() => (pending ||= setTimeout(update, SETTLE_MS))).observe(document, { childList: true, subtree: true });
  document.addEventListener("readystatechange", update);
  update();
}
