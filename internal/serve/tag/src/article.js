// Finds a page's article by where its prose is. It knows no site's or theme's class names.

/** What is never the article's own prose, and never holds a slot. */
const OFF_LIMITS =
  "h1,h2,h3,h4,h5,h6,ul,ol,dl,table,pre,code,blockquote,figure,nav,aside,header,footer," +
  "a,button,label,select,textarea,details,dialog,script,style,noscript,svg," +
  "[contenteditable],[role=dialog],[role=navigation],[role=complementary],[data-trafny],[data-trafny-skip]";
/** By the web's common usage, this marks readers' comments. */
const COMMENTS = "#comments,.comments,.comment";

/** In characters. Less is a caption, a byline or a date. */
const MIN_PARAGRAPH = 50;
/** In characters. Less is a list of teasers, a form or an error page. */
const MIN_ARTICLE = 500;
/** The share of a paragraph that counts for each further ancestor. Articles cut into sections win by it. */
const DECAY = 0.7;

/**
 * @typedef {object} Paragraph
 * @property {Element} element
 * @property {number} length Its own characters, without links.
 */

/** @param {Paragraph[]} paragraphs */
export const lengthOf = (paragraphs) => paragraphs.reduce((sum, paragraph) => sum + paragraph.length, 0);

/**
 * @template Key
 * @param {Map<Key, number>} sums
 * @param {Key} key
 * @param {number} amount
 */
const add = (sums, key, amount) => sums.set(key, (sums.get(key) || 0) + amount);

/**
 * @template Key
 * @param {Map<Key, number>} sums
 */
const largest = (sums) => [...sums].sort((a, b) => b[1] - a[1])[0]?.[0];

/** Lists the visible blocks of prose in order, whether they are <p> or, as on Blogger, <div>. */
const findParagraphs = () => {
  /** @type {Map<Element, number>} */
  const lengths = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const length = text.nodeValue?.replace(/\s+/g, " ").trim().length;
    let block = text.parentElement;
    if (!length || block?.closest(OFF_LIMITS + "," + COMMENTS)) continue;
    while (block && /^(inline|contents)$/.test(getComputedStyle(block).display)) block = block.parentElement;
    if (block) add(lengths, block, length);
  }
  return [...lengths]
    .map(([element, length]) => ({ element, length }))
    .filter(({ element, length }) => length >= MIN_PARAGRAPH && element.clientHeight);
};

/**
 * Returns the article's paragraphs and the element that holds them, or nothing if the page is no article.
 * @returns {{container: Element, paragraphs: Paragraph[]} | undefined}
 */
export const findArticle = () => {
  const all = findParagraphs();
  /** @type {Map<Element, number>} */
  const scores = new Map();
  for (const { element, length } of all) {
    // Text that is only broken by <br> is its own container. Teasers, each in an <article>, do not add up.
    let holder = length > MIN_ARTICLE && !element.matches("p") ? element : element.parentElement;
    for (let score = length; holder; holder = holder.parentElement, score *= DECAY) {
      add(scores, holder, score);
      if (holder.matches("article")) break;
    }
  }
  const container = largest(scores);
  const inside = all.filter(({ element }) => container?.contains(element));

  // The body text is set in one way. Captions, notices and the author's note are set in others.
  const typeOf = (/** @type {Element} */ element) => element.localName + getComputedStyle(element).fontSize;
  /** @type {Map<string, number>} */
  const types = new Map();
  for (const { element, length } of inside) add(types, typeOf(element), length);
  const bodyType = largest(types);
  const paragraphs = inside.filter(({ element }) => typeOf(element) == bodyType);
  return container && lengthOf(paragraphs) >= MIN_ARTICLE ? { container, paragraphs } : undefined;
};
