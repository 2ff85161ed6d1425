-- The keyword index has yet to be filled from the snapshots.
ALTER TABLE library ADD COLUMN keywords_due INTEGER NOT NULL DEFAULT 0;
UPDATE library SET keywords_due = EXISTS (SELECT 1 FROM chunks);
