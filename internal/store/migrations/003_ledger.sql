-- How far each kind of periodic work has got.
CREATE TABLE ledger_marks (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
) /* STRICT, WITHOUT ROWID */;

-- The day book: one row for all the events of one commit, kept until they are posted as entries.
CREATE TABLE journal (
    revision BIGINT PRIMARY KEY,
    day      BIGINT NOT NULL,
    lines    BYTEA NOT NULL
) /* STRICT */;

-- An offer's id and one byte for the event: the views and clicks that have been counted.
CREATE TABLE claims (
    id BYTEA PRIMARY KEY
) /* STRICT, WITHOUT ROWID */;

-- Counted clicks, for as long as they can convert.
CREATE TABLE clicks (
    id        BYTEA PRIMARY KEY,
    at        BIGINT NOT NULL,
    line      BYTEA NOT NULL,
    converted BOOLEAN NOT NULL
) /* STRICT, WITHOUT ROWID */;

-- The books. A row is never changed or removed. The first purse gives amount,
-- the network takes fee, and the second purse takes the rest.
CREATE TABLE entries (
    id          BIGINT PRIMARY KEY,
    at          BIGINT NOT NULL,
    kind        TEXT NOT NULL,
    from_book   TEXT NOT NULL,
    from_owner  BIGINT NOT NULL,
    to_book     TEXT NOT NULL,
    to_owner    BIGINT NOT NULL,
    amount      BIGINT NOT NULL,
    fee         BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    campaign_id BIGINT NOT NULL,
    site_id     BIGINT NOT NULL,
    views       BIGINT NOT NULL,
    clicks      BIGINT NOT NULL,
    note        TEXT NOT NULL
) /* STRICT */;
CREATE INDEX entries_from ON entries (from_owner, at);
CREATE INDEX entries_to ON entries (to_owner, at);
CREATE INDEX entries_day ON entries (day);

CREATE TABLE balances (
    owner    BIGINT NOT NULL,
    book     TEXT NOT NULL,
    amount   BIGINT NOT NULL,
    carry    BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (owner, book)
) /* STRICT, WITHOUT ROWID */;
CREATE INDEX balances_revision ON balances (revision);

CREATE TABLE spends (
    campaign_id BIGINT PRIMARY KEY,
    total       BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    on_day      BIGINT NOT NULL,
    revision    BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX spends_revision ON spends (revision);

CREATE TABLE ad_counts (
    ad_id    BIGINT PRIMARY KEY,
    views    BIGINT NOT NULL,
    clicks   BIGINT NOT NULL,
    revision BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX ad_counts_revision ON ad_counts (revision);

-- Report totals: one day of one site, one campaign or the network, broken down by one dimension.
CREATE TABLE sheets (
    scope     TEXT NOT NULL,
    owner     BIGINT NOT NULL,
    dimension TEXT NOT NULL,
    day       BIGINT NOT NULL,
    cells     BYTEA NOT NULL,
    PRIMARY KEY (scope, owner, dimension, day)
) /* STRICT */;
CREATE INDEX sheets_day ON sheets (day, dimension, scope, owner);

-- The URLs that advertisers paid for, and the last day on which they did. The crawler may forget a page sooner than reports do.
CREATE TABLE paid_pages (
    id  BIGINT PRIMARY KEY,
    url TEXT NOT NULL,
    day BIGINT NOT NULL
) /* STRICT */;

-- The terms under which a sponsorship's fee is held. The days from next_day to last_day are still to be earned.
CREATE TABLE fee_holds (
    id         BIGINT PRIMARY KEY REFERENCES campaigns,
    account_id BIGINT NOT NULL REFERENCES accounts,
    fee        BIGINT NOT NULL,
    start_day  BIGINT NOT NULL,
    end_day    BIGINT NOT NULL,
    next_day   BIGINT NOT NULL,
    last_day   BIGINT NOT NULL
) /* STRICT */;

CREATE TABLE payouts (
    id         BIGINT PRIMARY KEY,
    account_id BIGINT NOT NULL REFERENCES accounts,
    name       TEXT NOT NULL,
    details    TEXT NOT NULL,
    amount     BIGINT NOT NULL,
    state      TEXT NOT NULL,
    reference  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    closed_at  BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX payouts_account ON payouts (account_id);
