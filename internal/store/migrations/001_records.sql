-- Times are Unix milliseconds, days are counted from 1970-01-01 in the network's zone, and 0 is none.
-- Amounts are micros of the network's currency. An id that may be 0 has no REFERENCES.

-- Small named values, such as the currency and the time zone.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) /* STRICT */;

CREATE TABLE signing_keys (
    active_at BIGINT PRIMARY KEY,
    number    BIGINT NOT NULL,
    secret    BYTEA NOT NULL
) /* STRICT */;

-- What each transaction changed, for the nodes that hold those records in memory.
CREATE TABLE changes (
    position BIGINT PRIMARY KEY,
    records  TEXT NOT NULL
) /* STRICT */;

CREATE TABLE accounts (
    id             BIGINT PRIMARY KEY,
    name           TEXT NOT NULL,
    operator       BOOLEAN NOT NULL,
    publisher      BOOLEAN NOT NULL,
    advertiser     BOOLEAN NOT NULL,
    imported       BOOLEAN NOT NULL,
    share_percent  BIGINT NOT NULL,
    payout_details TEXT NOT NULL,
    confidential   BOOLEAN NOT NULL,
    created_at     BIGINT NOT NULL
) /* STRICT */;

CREATE TABLE sites (
    id           BIGINT PRIMARY KEY,
    account_id   BIGINT NOT NULL REFERENCES accounts,
    url          TEXT NOT NULL,
    host         TEXT NOT NULL,
    review       TEXT NOT NULL,
    review_note  TEXT NOT NULL,
    verified_by  TEXT NOT NULL,
    verify_token TEXT NOT NULL,
    trusted      BOOLEAN NOT NULL,
    may_push     BOOLEAN NOT NULL,
    settings     TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    UNIQUE (account_id, host)
) /* STRICT */;
-- Anyone may claim a host, so a claim blocks nobody. Only one can be verified.
CREATE UNIQUE INDEX sites_verified_host ON sites (host) WHERE verified_by <> '';

CREATE TABLE campaigns (
    id            BIGINT PRIMARY KEY,
    account_id    BIGINT NOT NULL REFERENCES accounts,
    name          TEXT NOT NULL,
    kind          TEXT NOT NULL,
    paused        BOOLEAN NOT NULL,
    start_day     BIGINT NOT NULL,
    end_day       BIGINT NOT NULL,
    price_per     TEXT NOT NULL,
    price         BIGINT NOT NULL,
    budget        BIGINT NOT NULL,
    daily_budget  BIGINT NOT NULL,
    targeting     TEXT NOT NULL,
    tag_links     BOOLEAN NOT NULL,
    fee           BIGINT NOT NULL,
    share_percent BIGINT NOT NULL,
    created_at    BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX campaigns_account ON campaigns (account_id);

CREATE TABLE ads (
    id              BIGINT PRIMARY KEY,
    account_id      BIGINT NOT NULL REFERENCES accounts,
    campaign_id     BIGINT NOT NULL REFERENCES campaigns,
    feed_id         BIGINT NOT NULL,
    ref             TEXT NOT NULL,
    headline        TEXT NOT NULL,
    body            TEXT NOT NULL,
    url             TEXT NOT NULL,
    language        TEXT NOT NULL,
    keywords        TEXT NOT NULL,
    topics          TEXT NOT NULL,
    picture_id      BIGINT NOT NULL,
    picture_url     TEXT NOT NULL,
    trusted         BOOLEAN NOT NULL,
    banner          BOOLEAN NOT NULL,
    price_tag       TEXT NOT NULL,
    price_per       TEXT NOT NULL,
    price           BIGINT NOT NULL,
    review          TEXT NOT NULL,
    review_note     TEXT NOT NULL,
    paused          BOOLEAN NOT NULL,
    profile         BYTEA NOT NULL,
    profile_version TEXT COLLATE "C" NOT NULL,
    created_at      BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX ads_campaign ON ads (campaign_id);
CREATE INDEX ads_account ON ads (account_id, feed_id);
CREATE INDEX ads_pending ON ads (id) WHERE review = 'pending';
CREATE INDEX ads_picture ON ads (picture_id) WHERE picture_id <> 0;
CREATE INDEX ads_profile_version ON ads (profile_version);

CREATE TABLE pictures (
    id           BIGINT PRIMARY KEY,
    content_type TEXT NOT NULL,
    width        BIGINT NOT NULL,
    height       BIGINT NOT NULL,
    data         BYTEA NOT NULL,
    created_at   BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX pictures_age ON pictures (created_at);
