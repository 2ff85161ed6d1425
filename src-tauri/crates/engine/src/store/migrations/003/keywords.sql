-- The index is now split into shards, whose tables are made as chunks arrive.
DROP TABLE IF EXISTS keywords;

-- The shards that may still hold the words of a source's removed chunks. Any erasure sees to those of a deleted source.
CREATE TABLE stale_keywords (
    source_id INTEGER REFERENCES sources ON DELETE SET NULL,
    shard INTEGER NOT NULL,
    UNIQUE (source_id, shard)
) STRICT;

-- Earlier releases did not overwrite what they deleted, so the first erasure rewrites the whole file.
ALTER TABLE library ADD COLUMN rewrite_due INTEGER NOT NULL DEFAULT 0;
