-- Who uploaded which picture. One that no ad uses is forgotten after a day.
CREATE TABLE uploads (
    account_id BIGINT NOT NULL REFERENCES accounts,
    picture_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, picture_id)
) /* STRICT, WITHOUT ROWID */;
CREATE INDEX uploads_picture ON uploads (picture_id);
