CREATE TABLE feeds (
    id            BIGINT PRIMARY KEY,
    account_id    BIGINT NOT NULL REFERENCES accounts,
    campaign_id   BIGINT NOT NULL REFERENCES campaigns,
    source        TEXT NOT NULL,
    encoding      TEXT NOT NULL,
    trusted       BOOLEAN NOT NULL,
    review        TEXT NOT NULL,
    review_note   TEXT NOT NULL,
    refresh_hours BIGINT NOT NULL,
    due_at        BIGINT NOT NULL,
    refresh_asked BOOLEAN NOT NULL,
    refreshed_at  BIGINT NOT NULL,
    counts        TEXT NOT NULL,
    problem       TEXT NOT NULL,
    failing_since BIGINT NOT NULL,
    created_at    BIGINT NOT NULL
) /* STRICT */;
