-- Both are also in the details, and are here to be listed and filtered by.
ALTER TABLE versions ADD COLUMN author TEXT;
ALTER TABLE versions ADD COLUMN date INTEGER;
-- When the source says that it was last changed.
ALTER TABLE sources ADD COLUMN modified_at INTEGER;

ALTER TABLE chunks ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
-- The header row of the table that the chunk starts in.
ALTER TABLE chunks ADD COLUMN header_start INTEGER;
ALTER TABLE chunks ADD COLUMN header_end INTEGER;

-- The dates, the chunks and the keyword index have yet to be made from what is stored.
ALTER TABLE library ADD COLUMN index_due INTEGER NOT NULL DEFAULT 0;
UPDATE library SET index_due = EXISTS (SELECT 1 FROM versions);

CREATE TRIGGER redated_sources_are_owed AFTER UPDATE OF modified_at ON sources
WHEN old.modified_at IS NOT new.modified_at AND old.version_id = new.version_id AND EXISTS (SELECT 1 FROM destinations)
AND (SELECT date FROM versions WHERE id = new.version_id) IS NULL
BEGIN
    INSERT INTO owed (destination_id, connector_uuid, key)
    SELECT d.id, c.uuid, new.key FROM connectors c JOIN destinations d USING (collection_id) WHERE c.id = new.connector_id;
END;

CREATE TRIGGER redescribed_versions_are_owed AFTER UPDATE OF details ON versions WHEN old.details IS NOT new.details
BEGIN
    INSERT INTO owed (destination_id, connector_uuid, key)
    SELECT d.id, c.uuid, s.key FROM sources s JOIN connectors c ON c.id = s.connector_id JOIN destinations d USING (collection_id)
    WHERE s.id = new.source_id;
END;

CREATE TRIGGER relinked_connectors_are_owed AFTER UPDATE OF options ON connectors
WHEN old.options ->> 'link_base' IS NOT new.options ->> 'link_base'
BEGIN
    INSERT INTO owed (destination_id, connector_uuid, key)
    SELECT d.id, new.uuid, s.key FROM destinations d CROSS JOIN sources s
    WHERE d.collection_id = new.collection_id AND d.kind != 'archive' AND s.connector_id = new.id AND s.searchable;
END;
