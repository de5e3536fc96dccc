// One ad as DOM. Advertisers' words only ever become text nodes.

import { countView } from "./view.js";

/** @import { Ad } from "./types.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {...(Node | string)} children
 */
const element = (name, ...children) => {
  const made = document.createElement(name);
  made.append(...children);
  return made;
};

/**
 * Returns the ad with its label and its reasons, and counts its view when it has had one.
 * @param {Ad} ad
 * @param {boolean} polish Whether the labels are in Polish rather than English.
 */
export const drawAd = (ad, polish) => {
  /** @type {(en: string, pl: string) => string} */
  const say = (en, pl) => (polish ? pl : en);
  const question = say("Why this ad?", "Dlaczego ta reklama?");
  const payer =
    ad.kind == "house" ? say("This site's own ad: ", "Reklama własna strony: ")
    : ad.kind == "affiliate" ? say("Affiliate link: ", "Link partnerski: ")
    : ad.kind == "sponsorship" ? "Sponsor: "
    : say("Paid for by: ", "Płaci za nią: ");
  const reason = ad.topic
    ? say("Chosen for this page's topic: ", "Dobrana do tematu strony: ") + ad.topic
    : say("Shown whatever this page's topic", "Niezależna od tematu strony");

  const mark = element("i", "i");
  const label = element(
    "summary",
    element("b", ad.test ? say("Test ad", "Reklama testowa") : say("Ad", "Reklama")),
    element("span", ad.advertiser),
    element("u", question),
    mark,
  );
  mark.title = mark.ariaLabel = question;

  const link = element(
    "a",
    element(
      "div",
      element("strong", ad.headline),
      element("p", ad.body || ""),
      element("footer", element("b", ad.price || ""), element("span", ad.domain || "")),
    ),
  );
  link.href = ad.click_url;
  link.rel = "sponsored noopener";
  link.target = "_blank";
  link.lang = ad.language || "";

  const card = element("aside", element("details", label, `${payer}${ad.advertiser}. ${reason}.`), link);
  const picture = element("img");
  if (ad.image_url) {
    picture.onerror = () => {
      picture.remove();
      card.id = "";
    };
    picture.alt = ad.banner ? ad.headline : "";
    picture.src = ad.image_url;
    card.id = ad.banner ? "banner" : "picture";
    link.prepend(picture);
  }
  countView(card, picture, ad.view_url);
  return card;
};
