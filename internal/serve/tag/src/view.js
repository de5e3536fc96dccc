// A view is half of the ad's pixels for one unbroken second in a visible tab.

/** Between two looks at an ad that is half on screen. Eleven looks in a row span a second. */
const LOOK_MS = 100;
/** In pixels. No card is this low, unless the page has scaled it down past reading. */
const MIN_HEIGHT = 30;

/** Counts the times that the tab was hidden or shown: a hidden tab's timers are too slow to tell. */
let tabSwitches = 0;
document.addEventListener("visibilitychange", () => tabSwitches++);

/**
 * Reports the card's view, once, if it ever has one.
 * @param {Element} card
 * @param {HTMLImageElement} picture The second starts when this has loaded or failed. One with no source has.
 * @param {string} url
 */
export const countView = (card, picture, url) => {
  /** @type {number | undefined} */
  let timer;
  const observer = new IntersectionObserver(
    (entries) => {
      let looks = 0;
      let switches = tabSwitches;
      clearInterval(timer);
      if (/** @type {IntersectionObserverEntry} */ (entries.pop()).intersectionRatio < 0.5) return;
      timer = setInterval(() => {
        const hidden =
          document.hidden ||
          switches != tabSwitches ||
          !picture.complete ||
          card.getBoundingClientRect().height < MIN_HEIGHT ||
          card.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) == false;
        switches = tabSwitches;
        looks = hidden ? 0 : looks + 1;
        if (looks > 1000 / LOOK_MS) {
          clearInterval(timer);
          observer.disconnect();
          // In fetch's default mode, cors, the browser sends Origin, which the server checks.
          fetch(url, { method: "POST", keepalive: true, credentials: "omit" }).catch(() => {});
        }
      }, LOOK_MS);
    },
    { threshold: 0.5 },
  );
  observer.observe(card);
};
