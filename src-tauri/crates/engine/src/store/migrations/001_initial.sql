-- Times are milliseconds since 1970. Hashes are 32-byte blobs.
PRAGMA application_id = 0x48574C42;

CREATE TABLE library (
    uuid TEXT NOT NULL,
    settings TEXT NOT NULL DEFAULT '{}',
    -- How many erasures may have left traces of their text in the files.
    scrub_pending INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE collections (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE connectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    collection_id INTEGER NOT NULL REFERENCES collections,
    kind TEXT NOT NULL,
    root TEXT NOT NULL,
    options TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    removed_at INTEGER,
    -- How many documents there were when deletions were first held.
    held_of INTEGER,
    -- When a full pass last ended, or any run failed; how many have failed in a row; and whether for good.
    passed_at INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    halted INTEGER NOT NULL DEFAULT 0,
    -- Why it is polled instead of watched.
    polling TEXT
) STRICT;
CREATE UNIQUE INDEX connectors_by_name ON connectors (name) WHERE removed_at IS NULL;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    connector_id INTEGER NOT NULL REFERENCES connectors ON DELETE CASCADE,
    key TEXT NOT NULL,
    bytes INTEGER NOT NULL DEFAULT 0,
    -- A JSON list of key=value, or null for none.
    tags TEXT,
    -- The version that holds its text, if it has any.
    version_id INTEGER,
    -- What came of its newest bytes: read, failed or skipped.
    outcome TEXT NOT NULL DEFAULT 'skipped',
    -- Null while listings show it; else missing, held, kept or withdrawn.
    absence TEXT,
    -- When a watcher or a schedule last changed that, so that their deletions can be added up.
    absent_at INTEGER,
    retracted INTEGER NOT NULL DEFAULT 0,
    -- The row is only there to keep the source out.
    forgotten INTEGER NOT NULL DEFAULT 0,
    state TEXT AS (CASE
        WHEN forgotten THEN 'forgotten'
        WHEN retracted OR absence = 'withdrawn' THEN 'retracted'
        WHEN absence IS NOT NULL THEN 'missing'
        WHEN version_id IS NULL THEN outcome
        WHEN outcome = 'read' THEN 'current'
        ELSE 'stale'
    END),
    searchable INTEGER AS (version_id IS NOT NULL AND NOT retracted AND absence IS NOT 'withdrawn'),
    UNIQUE (connector_id, key)
) STRICT;
CREATE INDEX forgotten_sources ON sources (connector_id) WHERE forgotten;
CREATE INDEX absent_sources ON sources (connector_id, absence, absent_at) WHERE absence IS NOT NULL;
CREATE INDEX searchable_sources ON sources (connector_id) WHERE searchable;

-- A way of converting: which parser, and the options that mattered.
CREATE TABLE recipes (
    id INTEGER PRIMARY KEY,
    parser TEXT NOT NULL,
    parser_version INTEGER NOT NULL,
    needs INTEGER NOT NULL,
    options_digest BLOB NOT NULL,
    UNIQUE (parser, parser_version, needs, options_digest)
) STRICT;

CREATE TABLE checkpoints (
    source_id INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    fingerprint BLOB NOT NULL,
    settled INTEGER NOT NULL,
    raw_sha256 BLOB,
    -- Null when nothing was converted, so the checkpoint never hits.
    recipe_id INTEGER REFERENCES recipes,
    -- How many times in a row the converter or its OCR failed on these bytes.
    crashes INTEGER NOT NULL,
    -- The name and content type that the source gave it, where the key alone does not pick the format.
    label TEXT
) STRICT;

-- What a connector keeps from one listing to the next, such as a page's ETag and links.
CREATE TABLE notes (
    connector_id INTEGER NOT NULL REFERENCES connectors ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- One zstd frame.
    value BLOB NOT NULL,
    UNIQUE (connector_id, name)
) STRICT;

CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY,
    doc_sha256 BLOB NOT NULL UNIQUE,
    -- UTF-8 in one zstd frame.
    body BLOB NOT NULL
) STRICT;
CREATE TRIGGER snapshots_are_never_rewritten BEFORE UPDATE ON snapshots
BEGIN SELECT raise(ABORT, 'snapshots are never rewritten'); END;

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    snapshot_id INTEGER NOT NULL REFERENCES snapshots,
    raw_sha256 BLOB NOT NULL,
    raw_bytes INTEGER NOT NULL,
    recipe_id INTEGER NOT NULL REFERENCES recipes,
    created_at INTEGER NOT NULL,
    reason TEXT NOT NULL,
    title TEXT,
    -- Sections, locators, boxes and diagnostics, as JSON in one zstd frame.
    details BLOB NOT NULL
) STRICT;
CREATE INDEX versions_by_source ON versions (source_id);
CREATE INDEX versions_by_snapshot ON versions (snapshot_id);
CREATE INDEX versions_by_raw_hash ON versions (raw_sha256);

-- The files of versions, for connectors that keep them. One lasts as long as a version has its hash.
CREATE TABLE originals (
    raw_sha256 BLOB NOT NULL UNIQUE,
    -- One zstd frame.
    body BLOB NOT NULL
) STRICT;
CREATE TRIGGER originals_go_with_their_versions AFTER DELETE ON versions BEGIN
    DELETE FROM originals WHERE raw_sha256 = old.raw_sha256
    AND NOT EXISTS (SELECT 1 FROM versions WHERE raw_sha256 = old.raw_sha256);
END;
CREATE TRIGGER originals_go_when_replaced AFTER UPDATE OF raw_sha256 ON versions BEGIN
    DELETE FROM originals WHERE raw_sha256 = old.raw_sha256
    AND NOT EXISTS (SELECT 1 FROM versions WHERE raw_sha256 = old.raw_sha256);
END;

-- A source has chunks exactly while it is searchable.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources,
    start_byte INTEGER NOT NULL,
    end_byte INTEGER NOT NULL,
    section TEXT,
    locator TEXT
) STRICT;
CREATE INDEX chunks_by_source ON chunks (source_id);

CREATE VIRTUAL TABLE keywords USING fts5(text, section, content='', contentless_delete=1, tokenize='ascii');
INSERT INTO keywords (keywords, rank) VALUES ('hashsize', 16777216), ('automerge', 16);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    code TEXT NOT NULL,
    cause TEXT,
    diagnostic TEXT NOT NULL,
    since INTEGER NOT NULL
) STRICT;
CREATE INDEX problems_by_source ON problems (source_id);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    connector_id INTEGER NOT NULL REFERENCES connectors ON DELETE CASCADE,
    trigger TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    duration_ms REAL NOT NULL DEFAULT 0,
    -- True until the run ends well, so the row is right if its process is killed.
    interrupted INTEGER NOT NULL DEFAULT 1,
    error TEXT,
    warnings TEXT NOT NULL DEFAULT '[]',
    phases TEXT NOT NULL DEFAULT '{}',
    tallies TEXT NOT NULL DEFAULT '{}',
    events_path TEXT,
    -- Null once the run has ended.
    progress TEXT,
    stop_requested INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_connector ON runs (connector_id);

-- One row for each source that a run changed or that failed, with all its transitions.
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- No foreign key: the event outlives a failed file that is deleted.
    source_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    phase TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    parser TEXT,
    diagnostic TEXT,
    timeline TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_run ON events (run_id);
