CREATE TABLE pages (
    id        BIGINT PRIMARY KEY,
    site_id   BIGINT NOT NULL REFERENCES sites,
    url       TEXT NOT NULL,
    path      TEXT COLLATE "C" NOT NULL,
    alias_of  BIGINT NOT NULL DEFAULT 0,
    crawled   BYTEA,
    pushed    BYTEA,
    outside   BYTEA,
    corrected TEXT NOT NULL DEFAULT '',
    cause     TEXT NOT NULL DEFAULT '',
    read_at   BIGINT NOT NULL DEFAULT 0,
    due_at    BIGINT NOT NULL DEFAULT 0
) /* STRICT */;
CREATE INDEX pages_read_path ON pages (site_id, path) WHERE crawled IS NOT NULL;
