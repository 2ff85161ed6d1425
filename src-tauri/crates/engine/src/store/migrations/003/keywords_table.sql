DROP TABLE IF EXISTS keywords;
CREATE VIRTUAL TABLE keywords USING fts5(
    text, text_stems, names, names_stems, context, context_stems, language,
    content='', contentless_delete=1, tokenize='ascii'
);
INSERT INTO keywords (keywords, rank) VALUES ('hashsize', 16777216), ('automerge', 16);
