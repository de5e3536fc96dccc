-- A page has a row once it has been tried, pushed or corrected. Until then it is only in the frontier.
CREATE TABLE pages (
    id            BIGINT PRIMARY KEY,
    site_id       BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    url           TEXT NOT NULL,
    path          TEXT COLLATE "C" NOT NULL,
    alias_of      BIGINT NOT NULL DEFAULT 0,
    corrected     TEXT NOT NULL DEFAULT '',
    read_at       BIGINT NOT NULL DEFAULT 0,
    due_at        BIGINT NOT NULL DEFAULT 0,
    created_at    BIGINT NOT NULL DEFAULT 0,
    asked_at      BIGINT NOT NULL DEFAULT 0,
    refresh_ns    BIGINT NOT NULL DEFAULT 0,
    etag          TEXT NOT NULL DEFAULT '',
    last_modified TEXT NOT NULL DEFAULT '',
    digest        BIGINT NOT NULL DEFAULT 0,
    borrowed      BOOLEAN NOT NULL DEFAULT FALSE,
    confidential  BOOLEAN NOT NULL DEFAULT FALSE,
    spare         BOOLEAN NOT NULL DEFAULT FALSE,
    cause         TEXT NOT NULL DEFAULT '',
    cause_url     TEXT NOT NULL DEFAULT '',
    cause_detail  TEXT NOT NULL DEFAULT '',
    failures      BIGINT NOT NULL DEFAULT 0,
    failing_since BIGINT NOT NULL DEFAULT 0,
    crawled       BYTEA,
    pushed        BYTEA,
    outside       BYTEA
) /* STRICT */;
CREATE INDEX pages_read_path ON pages (site_id, path) WHERE crawled IS NOT NULL;
CREATE INDEX pages_asked ON pages (site_id, asked_at);
CREATE INDEX pages_alias ON pages (alias_of) WHERE alias_of <> 0;
CREATE INDEX pages_digest ON pages (site_id, digest) WHERE digest <> 0 AND NOT spare;
-- Spare pages have no text of their own. A site keeps only so many: first those that were asked for again.
CREATE INDEX pages_spare ON pages (site_id, (asked_at > created_at), asked_at) WHERE spare;
CREATE INDEX pages_failing ON pages (site_id, cause, asked_at) WHERE cause <> '' AND pushed IS NULL;
-- The pages that advertisers may be shown.
CREATE INDEX pages_public ON pages (read_at) WHERE crawled IS NOT NULL AND pushed IS NULL AND NOT confidential;

-- The text behind a profile, and that profile's version. It stays out of the row that ad requests load.
CREATE TABLE page_texts (
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    source  TEXT NOT NULL,
    version TEXT COLLATE "C" NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (page_id, source)
) /* STRICT */;
CREATE INDEX page_texts_version ON page_texts (version, page_id);

-- One row a site. due_at is when a node may next take it: 0 with no work, and the lease's end while it is leased.
CREATE TABLE crawl_hosts (
    id          BIGINT PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    due_at      BIGINT NOT NULL DEFAULT 0,
    lease       BIGINT NOT NULL DEFAULT 0,
    visited_at  BIGINT NOT NULL DEFAULT 0,
    rest_until  BIGINT NOT NULL DEFAULT 0,
    doubt_until BIGINT NOT NULL DEFAULT 0,
    recheck_at  BIGINT NOT NULL DEFAULT 0,
    failures    BIGINT NOT NULL DEFAULT 0,
    miss_share  DOUBLE PRECISION NOT NULL DEFAULT 0,
    visits      BIGINT NOT NULL DEFAULT 0
) /* STRICT */;
CREATE INDEX crawl_hosts_due ON crawl_hosts (due_at) WHERE due_at > 0;

-- The pages that wait to be fetched, under the ids that they have or will have in pages.
CREATE TABLE frontier (
    id         BIGINT PRIMARY KEY,
    site_id    BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    url        TEXT NOT NULL,
    shape      BIGINT NOT NULL,
    asks       BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    asked_at   BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX frontier_site ON frontier (site_id, shape, asks, asked_at);

CREATE TABLE robots_files (
    site_id      BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    origin       TEXT NOT NULL,
    tried_at     BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    failures     BIGINT NOT NULL,
    cause        TEXT NOT NULL,
    cause_detail TEXT NOT NULL,
    good_at      BIGINT NOT NULL,
    good_status  BIGINT NOT NULL,
    good_body    BYTEA,
    PRIMARY KEY (site_id, origin)
) /* STRICT */;

-- The latest requests to each site, numbered by crawl_hosts.visits.
CREATE TABLE crawl_visits (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    number  BIGINT NOT NULL,
    page_id BIGINT NOT NULL,
    url     TEXT NOT NULL,
    at      BIGINT NOT NULL,
    status  BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    bytes   BIGINT NOT NULL,
    took_ms BIGINT NOT NULL,
    PRIMARY KEY (site_id, number)
) /* STRICT */;

-- Problems are worked out from pages. A row here says that the publisher has been told, and when the problem was last seen.
CREATE TABLE crawl_problems (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    cause   TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (site_id, cause)
) /* STRICT */;
