-- Sessions, keys and links are stored as the SHA-256 of their secret, so a copy of the database opens nothing.

CREATE TABLE logins (
    id            BIGINT PRIMARY KEY,
    account_id    BIGINT NOT NULL REFERENCES accounts,
    email         TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    language      TEXT NOT NULL,
    created_at    BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX logins_account ON logins (account_id);

CREATE TABLE sessions (
    id          BIGINT PRIMARY KEY,
    login_id    BIGINT NOT NULL REFERENCES logins ON DELETE CASCADE,
    secret_hash BYTEA NOT NULL UNIQUE,
    browser     TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    used_at     BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX sessions_login ON sessions (login_id);

CREATE TABLE api_keys (
    id          BIGINT PRIMARY KEY,
    account_id  BIGINT NOT NULL REFERENCES accounts,
    name        TEXT NOT NULL,
    secret_hash BYTEA NOT NULL UNIQUE,
    hint        TEXT NOT NULL,
    scopes      TEXT NOT NULL,
    read_only   BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    used_at     BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX api_keys_account ON api_keys (account_id);

-- Links that work once: first-run set-up, invitations and password resets.
CREATE TABLE links (
    id          BIGINT PRIMARY KEY,
    purpose     TEXT NOT NULL,
    secret_hash BYTEA NOT NULL UNIQUE,
    account_id  BIGINT NOT NULL,
    email       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
) /* STRICT */;

-- Recent tries at something that is throttled, such as signing in to one login.
CREATE TABLE attempts (
    subject BYTEA PRIMARY KEY,
    tries   BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
) /* STRICT */;

CREATE TABLE audit_log (
    id         BIGINT PRIMARY KEY,
    at         BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    actor      TEXT NOT NULL,
    action     TEXT NOT NULL,
    subject_id BIGINT NOT NULL,
    detail     TEXT NOT NULL
) /* STRICT */;
CREATE INDEX audit_log_account ON audit_log (account_id, id);

-- A letter that has gone keeps its row, without its text, so that its occasion sends no second one.
CREATE TABLE outbox (
    id         BIGINT PRIMARY KEY,
    occasion   TEXT NOT NULL,
    recipient  TEXT NOT NULL,
    subject    TEXT NOT NULL,
    body       TEXT NOT NULL,
    tries      BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (occasion, recipient)
) /* STRICT */;
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at > 0;

CREATE TABLE idempotency_keys (
    account_id   BIGINT NOT NULL,
    name         TEXT NOT NULL,
    request_hash BYTEA NOT NULL,
    result       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    PRIMARY KEY (account_id, name)
) /* STRICT */;

CREATE TABLE top_up_requests (
    id         BIGINT PRIMARY KEY,
    account_id BIGINT NOT NULL REFERENCES accounts,
    reference  TEXT NOT NULL UNIQUE,
    amount     BIGINT NOT NULL,
    state      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    closed_at  BIGINT NOT NULL
) /* STRICT */;
CREATE INDEX top_up_requests_account ON top_up_requests (account_id);
