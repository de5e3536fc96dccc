-- Who uploaded which picture. One that no ad uses is forgotten after a day.
CREATE TABLE uploads (
    account_id BIGINT NOT NULL REFERENCES accounts,
    picture_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, picture_id)
) /* STRICT, WITHOUT ROWID */;
CREATE INDEX uploads_picture ON uploads (picture_id);
CREATE INDEX ads_picture ON ads (picture_id) WHERE picture_id <> 0;

-- The pages that advertisers may be shown.
CREATE INDEX pages_public ON pages (read_at) WHERE crawled IS NOT NULL AND pushed IS NULL AND NOT confidential;
