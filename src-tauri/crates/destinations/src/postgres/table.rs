//! Creates and checks the table, in the shape that LangChain's `PGVectorStore` expects. A comment on the table marks it
//! as Headwater's, and one on the `embedding` column names the one model of all its vectors.

use headwater_access::postgres::{Connection, Type, identifier, literal, parameter};
use headwater_document::{Error, ErrorCode, Result};
use url::Url;

use super::exposure;
use crate::{Record, Space, refusals};

pub(crate) const DEFAULT_TABLE: &str = "headwater_chunks";
const MARK: &str = "Kept in step by Headwater";
/// The server would cut a longer name short without a word.
const LONGEST_NAME: usize = 63;
pub(super) const WORDS: &str = "to_tsvector('simple', content)";
/// One advisory lock serves all tables, since they share the extension. It spells `headwatr`.
const LOCK: i64 = 0x6865_6164_7761_7472;

pub(super) struct Table {
    /// The table's quoted name.
    pub(super) sql: String,
    pub(super) label: String,
    schema: Option<String>,
    hnsw: bool,
}

pub(super) struct Layout {
    pub(super) vectors: Option<Vectors>,
    pub(super) marked: bool,
}

pub(super) struct Vectors {
    pub(super) space: Space,
    /// The extension's schema, quoted.
    pub(super) schema: String,
    pub(super) has_iterative_scan: bool,
    indexed: bool,
}

impl Layout {
    pub(super) fn takes(&self, record: &Record) -> bool {
        record.embedding.is_none() || self.space().map(|space| &space.model) == record.embedding_model.as_ref()
    }

    fn space(&self) -> Option<&Space> {
        self.vectors.as_ref().map(|vectors| &vectors.space)
    }
}

impl Table {
    pub(super) const PARAMETERS: [&str; 2] = ["table", "index"];

    pub(super) fn parse(url: &Url) -> Result<Self> {
        let name = parameter(url, "table").unwrap_or_else(|| DEFAULT_TABLE.into());
        let parts: Vec<&str> = name.split('.').collect();
        if parts.len() > 2 || parts.iter().any(|part| !(1..=LONGEST_NAME).contains(&part.len()) || part.contains('\0'))
        {
            let remedy = "Write table=name or table=schema.name, each of at most 63 bytes.";
            return Err(refusals::invalid("has a table name that cannot be used", remedy));
        }
        let hnsw = match parameter(url, "index").as_deref() {
            None => false,
            Some("hnsw") => true,
            Some(_) => return Err(refusals::invalid("names an unknown index", "Write index=hnsw, or leave it out.")),
        };
        let sql = parts.iter().map(|part| identifier(part)).collect::<Vec<_>>().join(".");
        let schema = name.split_once('.').map(|(schema, _)| schema.to_owned());
        Ok(Self { sql, label: format!("The table {name}"), schema, hnsw })
    }

    pub(super) fn layout(&self, db: &Connection) -> Result<Option<Layout>> {
        let sql = "
            SELECT obj_description(c.oid, 'pg_class'), col_description(c.oid, a.attnum), a.atttypmod,
                   e.extnamespace::regnamespace::text, e.extversion,
                   EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND a.attnum = ANY (indkey))
            FROM pg_class c
            LEFT JOIN pg_extension e ON e.extname = 'vector'
            LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'embedding'
            WHERE c.oid = to_regclass($1)";
        Ok(db.query(sql, &[(&self.sql, Type::TEXT)])?.first().map(|row| {
            let vectors = row.get::<_, Option<i32>>(2).zip(row.get(3)).map(|(dimensions, schema)| {
                let model = row.get::<_, Option<String>>(1).unwrap_or_default();
                let space = Space { model, dimensions: dimensions.try_into().unwrap_or(0) };
                Vectors { space, schema, has_iterative_scan: has_iterative_scan(row.get(4)), indexed: row.get(5) }
            });
            Layout { vectors, marked: row.get::<_, Option<&str>>(0) == Some(MARK) }
        }))
    }

    /// Returns `None` if there is no table, or it is another program's.
    pub(super) fn ours(&self, db: &Connection) -> Result<Option<Layout>> {
        Ok(self.layout(db)?.filter(|layout| layout.marked))
    }

    /// Like [`Self::ours`], and keeps [`Self::prepare`] from changing the table until the transaction ends.
    pub(super) fn hold(&self, db: &Connection) -> Result<Option<Layout>> {
        db.run(&format!("SELECT pg_advisory_xact_lock_shared({LOCK})"))?;
        self.ours(db)
    }

    /// Returns the layout, or an error if the table could not be made to take this space.
    fn check_fit(&self, db: &Connection, library: &str, space: Option<&Space>) -> Result<Option<Layout>> {
        let layout = self.layout(db)?;
        if layout.as_ref().is_some_and(|layout| !layout.marked) {
            return Err(refusals::not_ours(&self.label));
        }
        let held = layout.as_ref().and_then(Layout::space);
        let Some(space) = space else { return Ok(layout) };
        let (most, remedy) = match self.hnsw {
            true => (2000, "Take index=hnsw out of the address, or choose a smaller model."),
            false => (16_000, "Choose a smaller model."),
        };
        if space.dimensions > most {
            let message = format!("The model has {} dimensions, and pgvector takes {most}.", space.dimensions);
            return Err(Error::new(ErrorCode::WrongDimension, message, remedy));
        }
        if held.is_some_and(|held| held != space)
            && self.has(db, library, "IS DISTINCT FROM $1 AND embedding IS NOT NULL")?
        {
            return Err(refusals::other_model(&self.label));
        }
        if held.is_none() {
            check_extension(db)?;
        }
        Ok(layout)
    }

    fn has(&self, db: &Connection, library: &str, condition: &str) -> Result<bool> {
        let sql = format!("SELECT FROM {} WHERE library_uuid {condition} LIMIT 1", self.sql);
        Ok(!db.query(&sql, &[(&library, Type::TEXT)])?.is_empty())
    }

    pub(super) fn check(&self, db: &Connection, library: &str, space: Option<&Space>) -> Result<String> {
        let (granted, asked, needs, state) = match self.check_fit(db, library, space)? {
            Some(_) => (
                "bool_and(has_table_privilege($1, p)) FROM unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p",
                Some(&self.sql),
                "SELECT, INSERT, UPDATE and DELETE on it",
                "is ready",
            ),
            None => (
                "coalesce(has_schema_privilege(coalesce($1, current_schema()), 'CREATE'), false)",
                self.schema.as_ref(),
                "CREATE on its schema",
                "will be made",
            ),
        };
        if !db.query(&format!("SELECT {granted}"), &[(&asked, Type::TEXT)])?.iter().any(|row| row.get(0)) {
            let message = format!("{} cannot be written by this user.", self.label);
            return Err(Error::new(ErrorCode::AccessDenied, message, format!("Have the user granted {needs}.")));
        }
        let holds = if space.is_some() { "text and vectors" } else { "text alone" };
        let readers = exposure::check(db, self)?.map(|sentence| format!(" {sentence}")).unwrap_or_default();
        Ok(format!("{} {state}, for {holds}.{readers}", self.label))
    }

    pub(super) fn prepare(&self, db: &Connection, library: &str, space: Option<&Space>) -> Result<bool> {
        db.run(&format!("SELECT pg_advisory_xact_lock({LOCK})"))?;
        let (table, layout) = (&self.sql, self.check_fit(db, library, space)?);
        if layout.is_none() {
            // A row of up to a page is kept whole, which spares a write and a read for each vector.
            db.run(&format!(
                "CREATE TABLE {table} (langchain_id uuid PRIMARY KEY, content text NOT NULL, langchain_metadata jsonb,
                                       library_uuid text, collection text, document_id text)
                 WITH (toast_tuple_target = 8160);
                 CREATE INDEX ON {table} (library_uuid, collection, document_id);
                 CREATE INDEX ON {table} USING gin ({WORDS});
                 COMMENT ON TABLE {table} IS '{MARK}'"
            ))?;
        }
        exposure::close(db, self, layout.is_none())?;
        let (held, mut cleared) = (layout.as_ref().and_then(Layout::space), 0);
        if held.is_some() && held != space {
            let sql = format!("DELETE FROM {table} WHERE library_uuid = $1 AND embedding IS NOT NULL");
            cleared = db.execute(&sql, &[(&library, Type::TEXT)])?;
        }
        if let Some(space) = space {
            if held != Some(space) {
                self.add_vector_column(db, space)?;
            }
            if self.hnsw
                && let Some(Vectors { indexed: false, schema, .. }) = self.layout(db)?.and_then(|layout| layout.vectors)
            {
                db.run(&format!("CREATE INDEX ON {table} USING hnsw (embedding {schema}.vector_cosine_ops)"))?;
            }
        }
        Ok(cleared > 0 || !self.has(db, library, "= $1")?)
    }

    /// Gives a table that holds no vectors a column for this space. Indexes on an earlier column are kept.
    fn add_vector_column(&self, db: &Connection, space: &Space) -> Result<()> {
        let denied = |error: Error| if error.code == ErrorCode::AccessDenied { extension_denied() } else { error };
        db.run("CREATE EXTENSION IF NOT EXISTS vector").map_err(denied)?;
        let schema =
            db.query("SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'", &[])?;
        let schema: &str = schema.first().map_or("public", |row| row.get(0));
        let (table, kind) = (&self.sql, format!("{schema}.vector({})", space.dimensions));
        db.run(&format!(
            "ALTER TABLE {table} ADD COLUMN IF NOT EXISTS embedding {kind};
             ALTER TABLE {table} ALTER COLUMN embedding TYPE {kind};
             COMMENT ON COLUMN {table}.embedding IS {}",
            literal(&space.model)
        ))
    }
}

/// A host may add to pgvector's version, as in `0.8.0.google-3`.
fn has_iterative_scan(version: &str) -> bool {
    version.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse::<u32>().ok()).take(2).ge([0, 8])
}

fn check_extension(db: &Connection) -> Result<()> {
    // Hosted services let their own administrator roles create it, so only an ordinary user is refused here.
    let sql = "
        SELECT installed_version IS NOT NULL OR has_database_privilege(current_database(), 'CREATE')
        FROM pg_available_extensions WHERE name = 'vector'";
    match db.query(sql, &[])?.first().map(|row| row.get(0)) {
        Some(true) => Ok(()),
        Some(false) => Err(extension_denied()),
        None => Err(Error::not_found(
            "This PostgreSQL server does not have pgvector, which vectors need.",
            "Install pgvector on the server, or turn embeddings off to send text alone.",
        )),
    }
}

fn extension_denied() -> Error {
    let remedy = "Have an administrator run CREATE EXTENSION vector in it.";
    Error::new(ErrorCode::AccessDenied, "This user may not turn on pgvector in the database.", remedy)
}
