/** One ad of GET /v1/ads. */
export interface Ad {
  /** The place of its slot in the request, from 0. */
  slot: number;
  id: string;
  headline: string;
  body?: string;
  advertiser: string;
  domain?: string;
  language?: string;
  kind: "contextual" | "sponsorship" | "affiliate" | "run-of-network" | "house";
  topic?: string;
  price?: string;
  image_url?: string;
  banner?: boolean;
  test?: boolean;
  view_url: string;
  click_url: string;
}

/** The reply to GET /v1/ads. An error has none of these fields. */
export interface Reply {
  language?: string;
  retry_ms?: number;
  ads?: Ad[];
}

/** An element with data-trafny that the tag has taken. */
export interface Slot extends HTMLElement {
  readonly shadowRoot: ShadowRoot;
  /** The address of the page for which it was last asked. */
  _trafny?: string;
  /** The id of the ad that it shows. */
  _trafnyAd?: string;
}

declare global {
  interface Document {
    readonly prerendering?: boolean;
    /** Set by the first copy of the tag. */
    _trafny?: boolean;
    /** Set by the first copy of automatic placement. */
    _trafnyAuto?: boolean;
  }
}
