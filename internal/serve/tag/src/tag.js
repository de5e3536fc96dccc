// The tag: finds the page's slots, asks for their ads, and follows the page as it changes.
// Served, it must fit in 3,000 bytes gzipped, so it leans on the platform wherever it can.

import { drawAd } from "./card.js";
import css from "./card.css";

/** @import { Reply, Slot } from "./types.js" */

/** The most slots that one request may ask for. */
const MAX_SLOTS = 8;
/** How long to gather changes, so that a new route and its slots take one request. */
const SETTLE_MS = 50;
/** How long a silent server may keep the slots waiting. */
const TIMEOUT_MS = 5000;

// Only known while the script first runs.
const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @type {number | undefined} */
let pending;

/** The page's address. A fragment is neither a new page nor ours to know. */
const pageURL = () => location.href.split("#")[0];

/**
 * Shows a slot's new state to style sheets and to scripts.
 * @param {Slot} slot
 * @param {"loading" | "filled" | "passback" | "collapsed"} state
 * @param {...Node} content
 */
const setState = (slot, state, ...content) => {
  slot.shadowRoot.replaceChildren(...content);
  slot.dataset.state = state;
  slot.dispatchEvent(new Event("trafny:" + state, { bubbles: true }));
};

/**
 * Asks for the slots' ads. Whatever goes wrong, the slots end as if nothing had fitted.
 * @param {Slot[]} slots
 * @param {string} url
 * @param {boolean} [isRetry]
 */
const fill = async (slots, url, isRetry) => {
  // A cache plugin that bundles scripts drops their attributes, so slots may carry them instead.
  const settings = { ...script?.dataset, ...slots[0].dataset };
  let lang = document.documentElement.lang;
  /** @type {Reply | undefined} */
  let reply;
  try {
    const query = new URLSearchParams(/** @type {Record<string, any>} */ ({
      site: settings.site,
      url,
      n: slots.length,
      slots: slots.map((slot) => slot.dataset.trafny?.split(",")[0]),
      test: +("test" in settings || location.hash == "#trafny-test"),
      lang,
      shown: findSlots().flatMap((slot) => slot._trafnyAd || []).slice(-MAX_SLOTS),
    }));
    const response = await fetch(new URL("v1/ads?" + query, settings.server || script?.src), {
      credentials: "omit",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response.json();
  } catch {}

  const waiting = slots.filter((slot, i) => {
    if (slot._trafny != url) return; // The reader has moved on.
    const ad = reply?.ads?.find((ad) => ad.slot == i);
    const template = slot.querySelector("template");
    if (ad) {
      slot._trafnyAd = ad.id;
      setState(slot, "filled", drawAd(ad, /^pl\b/i.test(lang || reply?.language || "")));
    } else if (reply?.retry_ms && !isRetry) {
      return true;
    } else if (template) {
      // The copy stays in the page's own DOM, where another network's script looks for it.
      setState(slot, "passback", document.createElement("slot"));
      slot.append(document.importNode(template.content, true));
    } else {
      setState(slot, "collapsed");
    }
  });
  if (waiting[0]) setTimeout(() => pageURL() == url && fill(waiting, url, true), reply?.retry_ms);
};

/** Asks for every slot that has not yet been asked for on this page. */
const refresh = async () => {
  pending = 0;
  if (document.prerendering || document.readyState == "loading") return;
  const url = pageURL();
  const slots = findSlots().filter((slot) => slot._trafny != url);
  for (const slot of slots) {
    const template = slot.querySelector("template");
    if (template) slot.replaceChildren(template); // Drops the last page's passback.
    slot._trafny = url;
    slot._trafnyAd = "";
    setState(slot, "loading");
  }
  // One after another, so that each request knows what the last one brought.
  while (slots[0]) await fill(slots.splice(0, MAX_SLOTS), url);
};

/** Lists the page's slots. A new one gets its shadow root at once, which reserves its space. */
const findSlots = () =>
  /** @type {Slot[]} */ ([...document.querySelectorAll("[data-trafny]")]).filter((slot) => {
    try {
      if (!slot.shadowRoot) {
        // Unlike a <style>, a constructed sheet needs no leave from a Content Security Policy.
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(css);
        /** @type {Element} */ (slot).attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
      }
      return true;
    } catch {} // An old browser, or an element such as <ins> that cannot hold a shadow root.
  });

const onChange = () => {
  findSlots();
  pending ||= setTimeout(refresh, SETTLE_MS);
};

// A second copy of the script leaves the work to the first.
if (!document._trafny) {
  document._trafny = true;
  new MutationObserver(onChange).observe(document, { childList: true, subtree: true });
  document.addEventListener("readystatechange", onChange);
  document.addEventListener("prerenderingchange", onChange);
  // Without the Navigation API, a new route is noticed by the changes that it makes to the page.
  window.navigation?.addEventListener?.("currententrychange", onChange);
  onChange();
}
