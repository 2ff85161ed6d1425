-- It was withdrawn by the selection rules, and not for being deleted.
ALTER TABLE sources ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;

-- The sources have yet to be judged by their connectors' selection rules.
ALTER TABLE library ADD COLUMN selection_due INTEGER NOT NULL DEFAULT 0;
UPDATE library SET selection_due = EXISTS (SELECT 1 FROM connectors);

-- A webhook's globs did nothing so far, and no listing would bring back what they withdrew.
UPDATE connectors SET options = json_set(options, '$.include', json('[]'), '$.exclude', json('[]')) WHERE kind = 'webhook';

CREATE TRIGGER restored_sources_are_unjudged AFTER UPDATE OF uuid ON library
BEGIN
    UPDATE library SET selection_due = 1;
END;

-- When it first had text, once the version of that time has been pruned or erased.
ALTER TABLE sources ADD COLUMN text_since INTEGER;

CREATE TRIGGER dropped_versions_leave_their_date AFTER DELETE ON versions
BEGIN
    UPDATE sources SET text_since = old.created_at WHERE id = old.source_id AND coalesce(text_since > old.created_at, 1);
END;

-- So that an archive can tell their entries from those of connectors that the library has never had.
CREATE TABLE purged_connectors (uuid TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The model has refused this passage, so indexes get its document without it.
ALTER TABLE unembedded ADD COLUMN rejected INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER passages_taken_at_last_are_owed AFTER DELETE ON unembedded WHEN old.rejected
BEGIN
    INSERT INTO owed (destination_id, connector_uuid, key)
    SELECT d.id, c.uuid, s.key FROM chunks JOIN sources s ON s.id = source_id JOIN connectors c ON c.id = s.connector_id
    JOIN destinations d USING (collection_id) WHERE chunks.id = old.chunk_id AND d.kind != 'archive';
END;

-- A remedy's flag becomes its action, so that the window can show the sentence alone.
UPDATE problems SET diagnostic = json_set(diagnostic, '$.action', json_object(
    'sentence', head || substr(tail, instr(tail, ')') + 1), 'command', substr(tail, 1, instr(tail, ')') - 1)))
FROM (SELECT id, substr(remedy, 1, at - 1) AS head, substr(remedy, at + 2) AS tail
      FROM (SELECT id, remedy, max(instr(remedy, ' (--'), instr(remedy, ' (`headwater ')) AS at
            FROM (SELECT id, diagnostic ->> 'remedy' AS remedy FROM problems))
      WHERE at > 0) AS flagged
WHERE flagged.id = problems.id;

-- New connectors read scans when an engine is at hand.
UPDATE library SET settings = json_set(settings, '$.defaults.ocr', 'auto')
WHERE json_type(settings, '$.defaults') = 'object' AND settings ->> '$.defaults.ocr' IS NULL;

-- New connectors read data files. Those that are there already go on without them.
UPDATE library SET settings = json_set(settings, '$.defaults.data_files', json('true'))
WHERE json_type(settings, '$.defaults') = 'object';

-- The end of the key that lies inside a container, such as `!/a.zip!/b.pdf`. A folder's name may end in `!` too.
ALTER TABLE sources ADD COLUMN member TEXT NOT NULL DEFAULT '';
-- A JSON list of a container's members that the rules left out. It is null until all the others are stored.
ALTER TABLE checkpoints ADD COLUMN passed_over TEXT;
-- It is retracted only because a container around it is.
ALTER TABLE sources ADD COLUMN retracted_with_container INTEGER NOT NULL DEFAULT 0;
