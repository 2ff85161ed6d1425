// Generated from src-tauri/src/commands.rs. Do not edit.

/** A document of an `AbsentGroup`. An approval names the ids that were shown. */
export type AbsentDocument = { id: number, name: string, bytes: number, };

/** The groups of documents that a connector no longer lists, and that the user can rule on together. */
export type AbsentGroup = "missing" | "held" | "left_out";

export type Accepted = { 
/** Sources that an archive knew to be forgotten, and that are now erased here too. */
forgotten: Array<string>, 
/** Why a destination could not be taken over yet. Its next delivery tries again. */
warnings: Array<EngineError>, };

/** The two halves of a remedy, for a host that shows them apart. */
export type Action = { sentence: string, 
/** The flag or command that applies the remedy at the command line. */
command: string | null, 
/** The statements that someone must run on a database server. */
sql: Array<string>, };

export type ActiveFile = { name: string, bytes: number, 
/** The phase stays `discovered` while the file is read and converted. */
phase: Phase, code: Code | null, 
/** The time since work on the file began. */
elapsed_ms: number, };

export type AddressField = { label: string, example: string, hint: string, };

export type Answer = { database: string, sql: string, sql_source: SqlSource, verified_query: string | null, parameters: Record<string, string | number | boolean>, tables: Array<string>, 
/** Failures that did not stop the answer, such as an embedding model that did not respond. */
warnings: Array<EngineError>, columns: Array<string>, rows: Array<Array<string | number | boolean | null>>, 
/** The limit that left rows out, if one did. */
cut: Cut | null, };

/** How a model is spoken to. */
export type Api = "local" | "openai" | "ollama" | "bedrock" | "jina";

/** What applying a set-up file does to one connector, destination or other subject. */
export type Applied = { outcome: ApplyOutcome, changes: Array<FieldChange>, 
/** A warning about what stays at the former address. */
left_behind: EngineError | null, } & ({ "connector": string } | { "destination": string } | { "database": string } | { "model": string } | { "collection": string } | { "settings": string });

export type ApplyOutcome = "added" | "changed" | "unchanged" | "not_in_file";

export type BackfillSummary = { 
/** Null for the built-in indexes. */
destination: string | null, documents: number, chunks: number, 
/** The work left: documents to deliver for a destination, and otherwise passages without vectors. */
pending: number, };

/** Every provider with its options. The command's flags and the window's forms are built from it. */
export type Catalog = { common: Array<OptionSpec>, connectors: Array<ConnectorProvider>, destinations: Array<DestinationProvider>, models: Array<ModelProvider>, };

/** Narrows a code to a case that has a remedy of its own, such as one setting. */
export type Cause = "private_address" | "file_size_limit" | "ocr_is_off" | "data_files_are_off" | "unread_pictures" | "password_needed" | "time_limit" | "memory_limit" | "damaged" | "needs_scripts";

export type Check = { check: string, ok: boolean, 
/** The check passed, so `ok` is true, but the remedy is advisable. */
warning: boolean, message: string, remedy: string | null, action?: Action, };

/** The extent of one chunk, as search and destinations get it. */
export type ChunkSpan = { citation: Citation, first_paragraph: number, 
/** If an oversized paragraph was split, the next chunk starts in this same paragraph. */
last_paragraph: number, };

/** A range of UTF-8 bytes in a snapshot's text, written `<doc_sha256>:<start>-<end>`. */
export type Citation = string;

/** The kind of a diagnostic. Codes may be added, never repurposed. */
export type Code = "unreadable" | "unsupported_format" | "encrypted" | "corrupt" | "ocr_required" | "source_id_too_long" | "content_too_large" | "partial_extraction" | "duplicate_source" | "login_required" | "empty" | "converter_failed" | "cloud_placeholder" | "model_failed" | "ocr_pending";

export type Collection = { name: string, connectors: number, documents: number, 
/** The largest size of a passage, in bytes of UTF-8. */
chunk_size: number, };

export type CollectionRules = { collection: string, pending: number, 
/** If the list is empty, the model names the type itself. */
labels: Array<Term>, 
/** If the list is empty, the model names the sections itself. */
sections: Array<Term>, 
/** The text of a JSON Schema. */
schema: string | null, 
/** The operations that run on each new version. Existing documents are left alone. */
automatic: Array<Operation>, };

export type Column = { name: string, type: string, not_null: boolean, comment: string | null, };

/** As much of a comparison as the viewer takes at once. */
export type ComparisonPart = { differences: Array<Difference>, 
/** The places in the old and the new text at which the comparison goes on, unless this is its end. */
next: [number, number] | null, };

export type ConfigPlan = { path: string, applied: Array<Applied>, 
/** A hash of the changes, so that an approval covers only what was shown. */
digest: string, };

export type Connector = { name: string, uuid: string, collection: string, created_at: Time, 
/** The connector came with a restore or a copy, and the user has not yet agreed to what it does. */
unaccepted: boolean, kind: string, root: string, include: Array<string>, exclude: Array<string>, hidden: boolean, on_delete: OnDelete, on_error: OnError, keep_originals: boolean, dedup: string | null, link_base: string | null, secret_env: string | null, secret_in_keyring: boolean, 
/** A counter that rises with each new secret in the keyring, so that the stream's follower picks it up. */
secret_serial: number, 
/** Where the secret headers and the secret parts of URLs are kept. Null if there are none. */
secrets: SecretStorage | null, secret_headers: Array<string>, 
/** The other addresses of a list whose first is the root. */
more_urls: Array<string>, watch: boolean, every: string | null, cron: string | null, paused: boolean, ocr: string | null, ocr_languages: string | null, password_env: string | null, data_files: boolean, converter: Array<string>, max_file_bytes: number | null, max_convert_seconds: number | null, max_convert_memory_mib: number | null, 
/** How many passwords the system keyring holds for the connector. */
keyring_passwords: number, };

export type ConnectorCapabilities = { 
/** Its root is a path on this computer, which can be watched. */
local: boolean, 
/** Its keys are paths in folders. */
tree: boolean, 
/** Its items have ids that a rename keeps. */
stable_ids: boolean, 
/** Its items are files, which may need OCR or a password. */
files: boolean, 
/** Include and exclude rules apply to it. */
selects: boolean, 
/** It can be listed only by reading its items. */
lists_by_reading: boolean, 
/** All its changes come by a stream, so it needs no periodic listing. */
only_stream: boolean, 
/** Any root can be watched, by a stream that only says when to list. A sync by hand does not open it. */
notifies: boolean, 
/** Others send it documents, and must give its secret. They wait in a queue, and are named after the connector. */
receives: boolean, 
/** One connector may have a list of addresses. */
address_lists: boolean, 
/** Its addresses and headers may hold secrets. */
secret_urls: boolean, 
/** Its documents can be opened in a browser. */
links: boolean, 
/** Its folders can be browsed before it is added. */
browses: boolean, };

/** What to set when a connector is added or edited. An omitted field stays as it is. */
export type ConnectorChange = Record<string, unknown>;

/** The most important fact about a connector's present state. */
export type ConnectorHealth = "syncing" | "not_accepted" | "unavailable" | "needs_approval" | "paused" | "never_synced" | "interrupted" | "has_problems" | "up_to_date";

export type ConnectorProvider = { 
/** What it calls one of its documents, such as `file` or `row`. */
item: string, 
/** Completes “3 files are …” for those that it no longer has. */
gone: string, 
/** How its source ids start, if they are not addresses. */
id_prefix: string | null, can: ConnectorCapabilities, 
/** The name that is stored and printed as the `kind`. It must never change. */
name: string, label: string, icon: Icon, 
/** A sentence or two for someone who is choosing a provider. */
summary: string, 
/** The provider's addresses start with one of these schemes. */
schemes: Array<Scheme>, address: AddressField, secret: SecretField | null, options: Array<OptionSpec>, };

export type ConnectorStatus = { state: ConnectorHealth, 
/** The number of searchable documents. */
documents: number, 
/** The number of searchable documents that are no longer at the source. */
missing: number, deletions_held: number, 
/** The number of documents that are left out, and still have their history in the library. */
left_out: number, 
/** The number of open problems that need action. */
problems: number, 
/** The error that stopped the last run. */
error: EngineError | null, 
/** The time of the next full pass. Null if there is no schedule, or it is paused or waits for the user. */
next_run: Time | null, 
/** The schedule is halted until the user has fixed the error and synced or edited the connector. */
waits_for_user: boolean, 
/** The reason why a folder that should be watched is polled instead. */
polling: EngineError | null, 
/** Null unless some process is following the stream live, or trying to. */
stream: StreamStatus | null, 
/** The run under way, whichever process started it. */
progress: Progress | null, 
/** The last runs that ended, newest first. */
recent_runs: Array<RunReport>, name: string, uuid: string, collection: string, created_at: Time, 
/** The connector came with a restore or a copy, and the user has not yet agreed to what it does. */
unaccepted: boolean, kind: string, root: string, include: Array<string>, exclude: Array<string>, hidden: boolean, on_delete: OnDelete, on_error: OnError, keep_originals: boolean, dedup: string | null, link_base: string | null, secret_env: string | null, secret_in_keyring: boolean, 
/** A counter that rises with each new secret in the keyring, so that the stream's follower picks it up. */
secret_serial: number, 
/** Where the secret headers and the secret parts of URLs are kept. Null if there are none. */
secrets: SecretStorage | null, secret_headers: Array<string>, 
/** The other addresses of a list whose first is the root. */
more_urls: Array<string>, watch: boolean, every: string | null, cron: string | null, paused: boolean, ocr: string | null, ocr_languages: string | null, password_env: string | null, data_files: boolean, converter: Array<string>, max_file_bytes: number | null, max_convert_seconds: number | null, max_convert_memory_mib: number | null, 
/** How many passwords the system keyring holds for the connector. */
keyring_passwords: number, };

export type Cut = "rows" | "bytes";

export type Database = { name: string, uuid: string, kind: DatabaseKind, url: string, 
/** The database came with a restore or a copy, and the user has not yet agreed to its being contacted. */
unaccepted: boolean, key_env: string | null, key_in_keyring: boolean, };

export type DatabaseKind = "sqlite" | "postgresql";

export type DestinationCapabilities = { 
/** It holds files and history to restore from, and cannot be searched. */
archive: boolean, 
/** It can be searched by words. */
keywords: boolean, vectors: DestinationVectors, };

/** A change to a destination. An omitted field stays as it is, and an empty string restores the default. */
export type DestinationChange = Record<string, unknown>;

export type DestinationProvider = { can: DestinationCapabilities, 
/** The name that is stored and printed as the `kind`. It must never change. */
name: string, label: string, icon: Icon, 
/** A sentence or two for someone who is choosing a provider. */
summary: string, 
/** The provider's addresses start with one of these schemes. */
schemes: Array<Scheme>, address: AddressField, secret: SecretField | null, options: Array<OptionSpec>, };

export type DestinationStatus = { 
/** The number of documents that wait to be written or withdrawn. */
pending: number, 
/** The number of current documents that the destination has confirmed. */
documents: number, 
/** True while any process is writing to the destination. */
is_delivering: boolean, 
/** The time of the last confirmed delivery. */
delivered_at: Time | null, 
/** The last delivery's failure, cleared by the next success. */
error: EngineError | null, 
/** A warning about what stays at the former address. It is set only in the answer to an edit or a removal. */
left_behind: EngineError | null, name: string, uuid: string, kind: string, url: string, collection: string, 
/** Another copy of the library may be writing here, so this one does not until the user accepts the destination. */
unaccepted: boolean, key_env: string | null, key_in_keyring: boolean, };

/** What a destination does with the vectors of the library's embedding model. */
export type DestinationVectors = "optional" | "required" | "unused";

/** What went wrong with one document. */
export type Diagnostic = { code: Code, message: string, 
/** The source id. It is empty until the engine sets it, since a format sees only bytes. */
source: string, 
/** The affected pages, numbered from 1. */
pages?: Array<number>, cause?: Cause, 
/** The sentence with its action written into it, as a terminal shows it. */
remedy: string, action?: Action, };

/** One paragraph, list item or table row of a comparison. */
export type Difference = { change: Edit, parts: Array<DifferencePart>, kind: DifferenceKind, 
/** The header of the table, for a row that was added, removed or changed. */
header: string | null, };

export type DifferenceKind = "paragraph" | "item" | "row";

export type DifferencePart = { 
/** A part is never `changed`. */
change: Edit, text: string, };

/** The hash of a snapshot's text. */
export type DocHash = string;

/** A converted source, as `convert` and `show` print it. */
export type Document = { source: string, text: string, doc_sha256: DocHash, metadata: Metadata, fingerprint_inputs: FingerprintInputs, diagnostics: Array<Diagnostic>, sections: Array<Section>, locators: Array<Located>, boxes: Array<PageBox>, page_count: number | null, row_boxes?: Array<RowBoxes>, links?: Array<LinkSpan>, };

/** One change of a document's standing. */
export type DocumentEvent = { 
/** Ids only ever rise, so an id can serve as a cursor. */
id: number, at: Time, kind: EventKind, 
/** The source id that the document had then. */
source: string, name: string, 
/** Its source id now, or null if the library no longer has it. */
source_now: string | null, connector: string, 
/** Null for what the user did, and once the run is no longer kept. */
run_id: number | null, 
/** The name that a moved document had before. */
moved_from: string | null, destination: string | null, 
/** Why the destination refused the document. */
refusal: string | null, 
/** Null unless a run worked on the file. */
phase: Phase | null, bytes: number, parser: string | null, diagnostic: Diagnostic | null, 
/** Each phase after `discovered`, with the milliseconds since then. */
timeline: Array<[Phase, number]>, };

/** As much of a document as the viewer takes at once. Most documents are one part. */
export type DocumentPart = { 
/** It has only this part's text and layout. Its hash, and the numbers of its paragraphs, are those of the whole. */
document: Document, 
/** This part's index in `parts`. */
index: number, 
/** Empty if the source has no text. */
parts: Array<PartStart>, };

export type Download = { bytes: number, total: number, };

export type DryRun = { report: RunReport, added: number, changed: number, 
/** The number of deleted documents, whatever the deletion policy. The report says how many would be held. */
gone: number, left_out: number, requested: number, skipped: number, failed: number, 
/** Up to 5,000 documents of each fate, sorted by fate and name. */
documents: Array<PlannedChange>, };

export type Edit = "same" | "added" | "removed" | "changed";

export type Edited = { 
/** A warning about what the connector had created at its former address and could not remove. */
left_behind: EngineError | null, 
/** The number of documents that the change left out, and so withdrew. */
left_out: number, name: string, uuid: string, collection: string, created_at: Time, 
/** The connector came with a restore or a copy, and the user has not yet agreed to what it does. */
unaccepted: boolean, kind: string, root: string, include: Array<string>, exclude: Array<string>, hidden: boolean, on_delete: OnDelete, on_error: OnError, keep_originals: boolean, dedup: string | null, link_base: string | null, secret_env: string | null, secret_in_keyring: boolean, 
/** A counter that rises with each new secret in the keyring, so that the stream's follower picks it up. */
secret_serial: number, 
/** Where the secret headers and the secret parts of URLs are kept. Null if there are none. */
secrets: SecretStorage | null, secret_headers: Array<string>, 
/** The other addresses of a list whose first is the root. */
more_urls: Array<string>, watch: boolean, every: string | null, cron: string | null, paused: boolean, ocr: string | null, ocr_languages: string | null, password_env: string | null, data_files: boolean, converter: Array<string>, max_file_bytes: number | null, max_convert_seconds: number | null, max_convert_memory_mib: number | null, 
/** How many passwords the system keyring holds for the connector. */
keyring_passwords: number, };

/** Why a command or a connector could not run. What goes wrong with one document is a
 * [`Diagnostic`]. */
export type EngineError = { code: ErrorCode, message: string, 
/** The sentence with its action written into it, as a terminal shows it. */
remedy: string, action?: Action, };

export type ErrorCode = "invalid_argument" | "ambiguous_source" | "not_found" | "already_exists" | "root_unavailable" | "unreachable" | "credentials" | "access_denied" | "no_such_bucket" | "page_cap" | "pages_left_out" | "polling" | "live_elsewhere" | "no_worker" | "not_set_up" | "wal_held_back" | "not_left_out" | "still_left_out" | "not_accepted" | "taken_over" | "left_behind" | "dropped" | "original_unavailable" | "ocr_failed" | "no_model" | "model_missing" | "no_quota" | "wrong_dimension" | "rejected" | "too_long" | "bad_answer" | "misshapen" | "query_refused" | "stopped" | "no_keyring" | "library_too_new" | "library_damaged" | "library_busy" | "library_read_only" | "disk_full" | "io" | "internal";

export type Evaluation = { verdicts: Array<Verdict>, correct: number, 
/** The share that passed, from 0 to 1. */
score: number, };

export type EventCount = { kind: EventKind, count: number, };

export type EventFilter = { 
/** A run's events come in their order, and all others newest first. */
run?: number, connector?: string, 
/** One document's events, under all the names that it has had. */
source?: SourceRef, phase?: Phase, kind?: EventKind, };

export type EventKind = "added" | "changed" | "read" | "not_read" | "still_not_read" | "moved" | "deleted" | "missing" | "held" | "kept" | "withdrawn" | "left_out" | "returned" | "retracted" | "put_back" | "forgotten" | "readmitted" | "delivered" | "taken_out" | "refused";

/** Why a file or an address is in the index, or is not. */
export type Explanation = { source: string, 
/** Null if no connector reads the place. */
connector: string | null, is_searchable: boolean, reason: string, 
/** What would bring it in. Null if it is in. */
remedy: string | null, 
/** Null if the library does not know it. */
document: Source | null, destinations: Array<Whereabouts>, };

export type ExportFormat = "markdown" | "jsonl";

export type ExportSummary = { 
/** The export's folder, or for JSONL the file in it. */
path: string, format: ExportFormat, documents: number, chunks: number, 
/** The number of files from an earlier export that were removed as no longer current. */
removed: number, };

export type Fate = "added" | "changed" | "gone" | "left_out" | "requested" | "skipped" | "failed";

/** One key of a set-up file. A value is null where it is not set. */
export type FieldChange = { field: string, from: unknown, to: unknown, 
/** True if the change exposes more text, or sends text to more places. */
exposes: boolean, };

export type Finding = { 
/** `label`, `section`, or a path such as `lines[0].price`. */
field: string, 
/** Null if the document lacks the field. */
value: string | number | boolean | null, 
/** The words that the model quoted as evidence. For a section, its opening words. */
quote: string | null, 
/** Whether the quote is in the text. Null for a section, and for a field that the document lacks. */
supported: boolean | null, 
/** The citation of the quote or the section. An unsupported label cites the part that was read, and an unsupported
 * value cites nothing. */
citation: Citation | null, section: string | null, locator: Locator | null, };

/** What the text depends on. A field is null when the file was refused before that step. */
export type FingerprintInputs = { raw_content_sha256: RawHash | null, parser: string | null, parser_version: string | null, parse_options_digest: OptionsDigest | null, };

export type Folder = { 
/** The folder's whole path or URL. */
source: string, 
/** Its path below the connector's root. */
folder: string, connector: string, 
/** The number of documents in it and its subfolders. */
documents: number, };

export type FolderMatch = { documents: number, 
/** The number of those documents that have a file of the same name in the folder. */
found: number, };

export type ForeignKey = { columns: Array<string>, table: string, 
/** The columns of `table`. */
references: Array<string>, };

export type ForgetSummary = { sources: number, versions: number, snapshots: number, 
/** Sources that hold the same text, which therefore stays. */
shared_with: Array<string>, 
/** The places where the text may remain, and what to do about each. */
not_reached: Array<string>, 
/** Backups and exports that were written while the library had the text. */
saved_copies: Array<string>, };

/** A place that was a destination, and still holds what it was given. */
export type FormerDestination = { name: string, kind: string, url: string, collection: string, left_at: Time, 
/** The number of erased documents that the place may still hold. */
erasures: number, key_env: string | null, key_in_keyring: boolean, };

export type Hit = { source: string, name: string, connector: string, state: SourceState, title: string | null, label: string | null, text: string, citation: Citation, section: string | null, locator: Locator | null, 
/** Higher is better. Scores of different searches do not compare. */
score: number, 
/** The paragraph of the document that matches best. */
paragraph: number, 
/** The row that matches best, if that paragraph is a table. Its header is row 0. */
row: number | null, 
/** The citation of just that paragraph or row. */
best: Citation, 
/** Where it stands on the locator's page. */
boxes: Array<Rect>, 
/** The part of `text` around the words that were found. */
snippet: Array<SnippetPart>, author: string | null, 
/** The parser's name, such as `pdf`. */
format: string | null, 
/** The document's own date, else the source's modification time, else when its text was read. */
date: Time | null, 
/** The folder below the connector's root. It is empty for a document in the root. */
folder: string, 
/** Where a colleague opens the document. */
link: string | null, 
/** The chunk's place in its document, from 0. */
position: number, 
/** The header row of the table that the chunk starts in, unless the chunk holds it. */
context: string | null, links: Array<Link>, };

export type Icon = "archive" | "cloud" | "database" | "drive" | "file" | "folder" | "globe" | "mail" | "search" | "server" | "vectors" | "webhook";

export type IgnoreScope = "file" | "type";

/** A preview of what a connector would read, made without saving or converting anything. */
export type Inventory = { documents: number, bytes: number, 
/** The listing was cut short to stay quick, so the source holds more. */
partial: boolean, 
/** The formats, most documents first. The name is empty for objects whose format only their content type will tell. */
formats: Array<Share>, 
/** The folders at any depth that hold files, by their paths under the root. */
folders: Array<Share>, examples: Array<string>, 
/** The number of files of a kind that is not read. */
skipped: number, 
/** The number of files that could not be reached, or are past a limit. */
failed: number, 
/** The reasons for the first few failures. */
problems: Array<Diagnostic>, warnings: Array<EngineError>, kind: string, root: string, };

/** Work of which one runs at a time, so that a new one cancels the one before. */
export type Job = "inspection" | "download" | "operation" | "question" | "evaluation";

export type LabelCount = { label: string, documents: number, };

/** How far behind a stream is, in whichever terms it knows. */
export type Lag = { 
/** How many messages or requests are waiting. */
waiting: number | null, 
/** How much of a database's log is unread. */
bytes: number | null, 
/** The age of the oldest change that is not committed. */
seconds: number | null, 
/** Requests that a full queue has dropped since it was opened. */
dropped: number, warning: EngineError | null, };

export type LibraryInfo = { library: string, uuid: string, format_version: number, bytes: number, };

export type Link = { text: string, url: string, };

/** A link whose text is these bytes of the document's. The URL is as the document has it, and may be relative. */
export type LinkSpan = { start: number, end: number, url: string, };

export type Located = { paragraph: number, locator: Locator, };

export type Locator = { kind: LocatorKind, value: string, };

export type LocatorKind = "page" | "fragment" | "table" | "footnote" | "endnote" | "comment" | "slide" | "speaker_notes" | "sheet" | "time";

export type Metadata = { origin_uri: string, display_name: string, title: string | null, author: string | null, date: Time | null, canonical_url: string | null, tags: Array<string>, content_type: string | null, 
/** Which reader made the text, for a format that has more than one. */
reader: string | null, };

export type Model = { role: Role, 
/** The host that document text is sent to. Null when it stays on this computer. */
sends_to: string | null, 
/** The text that a search of a destination must put before its query for this embedding model. It may be empty, and
 * is null for the other roles. */
query_prefix: string | null, 
/** The number of passages that wait for vectors, or of operations that wait for the chat model. */
pending: number, 
/** True for a model that runs on this computer and whose files are not here, as after a restore on another one. */
files_missing: boolean, 
/** The last failure of the model's background work, cleared by the next success. */
error: EngineError | null, provider: string, url: string | null, model: string, profile: string | null, region: string | null, requests_per_minute: number | null, dimensions: number | null, context_tokens: number | null, 
/** The hash of a local model's files, so that other weights under the same name are noticed. */
files_sha256: string | null, key_env: string | null, key_in_keyring: boolean, };

/** Replaces a model's whole setting. A key in the keyring stays as long as the server is the same. */
export type ModelChange = { provider: string } & Record<string, unknown>;

export type ModelProvider = { api: Api, default_url: string | null, 
/** The jobs that it can do, each with the model that is taken when none is named. */
roles: Array<[Role, string | null]>, 
/** The options of a setting that it has no use for. */
lacks: Array<string>, 
/** The name that is stored and printed as the `kind`. It must never change. */
name: string, label: string, icon: Icon, 
/** A sentence or two for someone who is choosing a provider. */
summary: string, 
/** The provider's addresses start with one of these schemes. */
schemes: Array<Scheme>, address: AddressField, secret: SecretField | null, options: Array<OptionSpec>, };

export type NewDatabase = { name: string, 
/** `sqlite:///path`, a file's path, or `postgresql://…`. */
url: string, key_env?: string, 
/** A password to store in the keyring. */
key?: string, };

export type OcrEngines = { 
/** The engine that `auto` stands for: `tesseract`, `builtin`, or null if there is none. */
auto: string | null, 
/** Tesseract's languages, or else an error that says how to install it. */
tesseract_languages: Array<string> | null, tesseract_error: EngineError | null, 
/** What Tesseract reads with when it is given no languages, such as `deu+eng`. */
usual_languages: string, 
/** Whether the built-in OCR has its models. */
builtin: boolean, };

export type OnDelete = "retract" | "report" | "mirror";

export type OnError = "skip" | "fail";

export type Operation = "classify" | "split" | "extract";

/** An omitted field is taken from the rules of the source's collection. */
export type OperationRequest = { operation: Operation, 
/** The labels, or the names of sections. An empty list leaves the naming to the model. */
terms?: Array<Term>, 
/** The text of a JSON Schema. */
schema?: string, };

export type OperationResult = { source: string, name: string, connector: string, doc_sha256: DocHash, operation: Operation, model: string, created_at: Time, 
/** True if the result was already stored, so the model was not asked. */
reused: boolean, 
/** The source's label, which for `classify` is also the `value`. */
label: string | null, 
/** A label; a list of `name`, `first_paragraph` and `last_paragraph`; or what fills the schema. */
value: unknown, 
/** Where an extracted value departs from the schema, as when the document lacks a required field. */
misfit: string | null, findings: Array<Finding>, };

export type OptionChoice = { value: string, title: string, description: string, };

export type OptionKind = "text" | "flag" | "number" | "list";

export type OptionSpec = { name: string, kind: OptionKind, 
/** The label in the form. */
title: string, 
/** The text in `--help` and on the reference page. */
description: string, 
/** The value's placeholder in `--help`, such as `URL`. */
value_name: string, 
/** A sentence under the field in the form. */
hint: string, placeholder: string, 
/** The text on a connector's card while the option is set, with `{}` for the value. */
fact: string, 
/** The form knows `bytes`, `variable`, `aws_profile`, `stream` (it makes the connector live) and `in_address`
 * (it becomes the address's last parameter). */
format: string, choices: Array<OptionChoice>, default: unknown, 
/** The number that applies while the option is not set. */
usual: number | null, maximum: number | null, 
/** The address schemes or model roles that the option applies to. Empty means all. */
only: Array<string>, 
/** The form shows the option under “More options”. */
advanced: boolean, 
/** The option says how to reach a single file, so `convert` takes it too. */
access: boolean, 
/** Two entries that differ in this option are different places, even at one address. */
identifies: boolean, 
/** Setting or raising the option can cause more to be read, so a set-up file needs approval for that. */
exposes: boolean, 
/** Less is read while the option is set, so a set-up file needs approval for any change to it. */
restricts: boolean, 
/** The option holds a login, and is reset when the address moves to another server. */
login: boolean, };

/** The hash of the options that shaped a conversion. */
export type OptionsDigest = string;

export type Overview = { library: LibraryInfo, connectors: Array<ConnectorStatus>, destinations: Array<DestinationStatus>, former_destinations: Array<FormerDestination>, models: Array<Model>, unaccepted: Array<Unaccepted>, settings: Settings, scheduler_is_running: boolean, };

export type Page = { offset: number, limit: number, };

/** A paragraph's box on the page that its locator names. A paragraph in two columns has two boxes. */
export type PageBox = { paragraph: number, rect: Rect, };

export type PagePicture = { 
/** A `data:` URL. */
url: string, page_count: number, };

export type Paged<T> = { rows: Array<T>, total: number, };

export type Parameter = { 
/** Without the colon. */
name: string, type: ParameterType, };

export type ParameterType = "text" | "integer" | "number" | "boolean" | "date";

/** The chunks that start in one part of a document. */
export type PartChunks = { chunks: Array<ChunkSpan>, 
/** How many chunks start in earlier parts. */
before: number, total: number, };

export type PartStart = { byte: number, paragraph: number, locator: Locator | null, };

/** The text that a citation resolves to. `section` and `locator` come from the snapshot's earliest version. */
export type Passage = { citation: Citation, text: string, 
/** The paragraph in which the text starts. */
paragraph: number, section: string | null, locator: Locator | null, sources: Array<PassageSource>, };

export type PassageSource = { source: string, name: string, title: string | null, connector: string, collection: string, state: SourceState, 
/** Whether the cited snapshot is still this source's text. */
current: boolean, section: string | null, locator: Locator | null, };

export type Phase = "discovered" | "unchanged" | "parsed" | "extracted" | "imported" | "skipped" | "failed";

/** The number of sources in each phase. A source counts once, in its latest phase. */
export type PhaseCounts = { discovered: number, unchanged: number, parsed: number, extracted: number, imported: number, skipped: number, failed: number, };

export type PlannedChange = { fate: Fate, name: string, };

export type Problem = { name: string, connector: string, state: SourceState, bytes: number, since: Time, code: Code, message: string, 
/** The source id. It is empty until the engine sets it, since a format sees only bytes. */
source: string, 
/** The affected pages, numbered from 1. */
pages?: Array<number>, cause?: Cause, 
/** The sentence with its action written into it, as a terminal shows it. */
remedy: string, action?: Action, };

export type ProblemFilter = { connector?: string, 
/** If a code is given, `cause` must match too, even when it is null. */
code?: Code, cause?: Cause, 
/** A substring of the path under the root. */
name?: string, 
/** The id of one document of `connector`. */
source?: string, collection?: string, 
/** Lets through only the failures of this operation. */
operation?: Operation, };

export type ProblemGroup = { code: Code, cause: Cause | null, count: number, connectors: Array<string>, 
/** False for a group that is only for information. */
needs_action: boolean, };

export type Progress = { stage: Stage, phases: PhaseCounts, 
/** Documents per second. Null until some have finished. */
rate: number | null, seconds_left: number | null, 
/** The files being worked on, then the last few that ended. */
files: Array<ActiveFile>, };

export type PruneSummary = { dry_run: boolean, versions: number, 
/** The number of texts that no other version has, and whose citations therefore stop resolving. */
snapshots: number, bytes: number, };

export type QueryLimits = { 
/** The default is 1,000. */
max_rows?: number, 
/** The default is 4 MiB. */
max_bytes?: number, 
/** The default is 30. */
max_seconds?: number, };

/** The hash of a source's bytes, before conversion. */
export type RawHash = string;

/** How one file is read. */
export type ReadOptions = { ocr: string | null, ocr_languages: string | null, password_env: string | null, data_files: boolean, converter: Array<string>, max_file_bytes: number | null, max_convert_seconds: number | null, max_convert_memory_mib: number | null, 
/** How many passwords the system keyring holds for the connector. */
keyring_passwords: number, };

export type Reason = "added" | "file_changed" | "converter_changed";

/** A box in fractions of the page as it is shown, from its top left corner. */
export type Rect = { left: number, top: number, right: number, bottom: number, };

export type Removed = { 
/** After a purge: other sources that hold the same text, which therefore stays. */
shared_with: Array<string>, 
/** After a purge: the places where the text may remain, and what to do about each. */
not_reached: Array<string>, 
/** After a purge: the backups and exports that may hold the text. */
saved_copies: Array<string>, 
/** The ids of webhook requests that were accepted and not imported. A purge drops them; otherwise they are kept
 * until the webhook is added again. */
queued: Array<string>, name: string, uuid: string, collection: string, created_at: Time, 
/** The connector came with a restore or a copy, and the user has not yet agreed to what it does. */
unaccepted: boolean, kind: string, root: string, include: Array<string>, exclude: Array<string>, hidden: boolean, on_delete: OnDelete, on_error: OnError, keep_originals: boolean, dedup: string | null, link_base: string | null, secret_env: string | null, secret_in_keyring: boolean, 
/** A counter that rises with each new secret in the keyring, so that the stream's follower picks it up. */
secret_serial: number, 
/** Where the secret headers and the secret parts of URLs are kept. Null if there are none. */
secrets: SecretStorage | null, secret_headers: Array<string>, 
/** The other addresses of a list whose first is the root. */
more_urls: Array<string>, watch: boolean, every: string | null, cron: string | null, paused: boolean, ocr: string | null, ocr_languages: string | null, password_env: string | null, data_files: boolean, converter: Array<string>, max_file_bytes: number | null, max_convert_seconds: number | null, max_convert_memory_mib: number | null, 
/** How many passwords the system keyring holds for the connector. */
keyring_passwords: number, };

export type RestoreSummary = { connectors: number, documents: number, 
/** The connectors whose folder or file is not where it was. */
to_locate: Array<string>, unaccepted: Array<Unaccepted>, 
/** The archive files that could not be read. Everything else was restored. */
damaged: Array<string>, };

export type ResultsFormat = "json" | "csv";

export type Role = "embeddings" | "chat" | "rerank" | "vision";

/** The box of each row of a table, from its header on. */
export type RowBoxes = { paragraph: number, rects: Array<Rect>, };

/** How the documents of one collection are classified, split and extracted from. */
export type Rules = { 
/** If the list is empty, the model names the type itself. */
labels: Array<Term>, 
/** If the list is empty, the model names the sections itself. */
sections: Array<Term>, 
/** The text of a JSON Schema. */
schema: string | null, 
/** The operations that run on each new version. Existing documents are left alone. */
automatic: Array<Operation>, };

export type RunReport = { connector: string, 
/** Null for a dry run, which is not stored. */
run_id: number | null, dry_run: boolean, trigger: Trigger, started_at: Time, duration_ms: number, 
/** True only in the history, for a run that is still under way. */
running: boolean, interrupted: boolean, error: EngineError | null, 
/** What the user should know of the run as a whole, such as a crawl that met its cap. */
warnings: Array<EngineError>, events_path: string | null, discovered: number, unchanged: number, parsed: number, extracted: number, imported: number, skipped: number, failed: number, moved: number, deleted_detected: number, retracted: number, 
/** The number of retracted documents that the include and exclude rules now leave out. */
left_out: number, deletions_held: number, tags_dropped: number, deduped: number, 
/** The documents whose OCR gave way to other work, and is left to the connector's next run. */
ocr_pending: number, 
/** Problems that need action, and were not open before. */
new_problems: number, events: number, };

export type Scheme = { 
/** In an address `://` follows the name, unless the name ends in a colon. */
name: string, 
/** The service's name, where one kind has schemes for several services. */
label: string, 
/** A sentence on where the credentials come from if the user gives none. */
credentials: string, };

export type SearchMode = "keyword" | "semantic" | "hybrid";

export type SearchRequest = { 
/** Plain words. Words in double quotes must occur as a phrase. */
query: string, 
/** With no collection, that of the destination or else `default` is searched. */
filter: SourceFilter, limit?: number, 
/** If false, a passage needs every word. By default those with every word come first. */
any_word?: boolean, 
/** If true, the last word may be unfinished. */
as_you_type?: boolean, 
/** The default is hybrid once an embedding model is set. */
mode?: SearchMode, 
/** The name of an index to search instead of the built-in one, in that destination's own collection. */
destination?: string, 
/** By default a reranker that is set is used, unless `mode` is `keyword`. */
rerank?: boolean, };

export type SearchResults = { hits: Array<Hit>, 
/** The mode that was really used, which may differ from the one asked for. */
mode: SearchMode, 
/** The number of passages that have no vectors yet, and so could be found only by their words. */
unembedded: number, 
/** The search was by words alone, and no passage has all of them. */
lacks_words: boolean, 
/** Why there is no hit, and what to try. */
why_empty: EngineError | null, 
/** Failures that did not stop the search, such as a model that did not respond. */
warnings: Array<EngineError>, };

/** A password or a key, which is kept in a variable or the keyring. */
export type SecretField = { label: string, 
/** The label of the choice to keep no secret. */
absent: string, };

export type SecretStorage = "keyring" | "not_kept";

/** A section runs from its paragraph to the next section. An empty breadcrumb only ends the one before. */
export type Section = { paragraph: number, section: string, };

export type Settings = { 
/** If true, no watcher or schedule runs. */
paused: boolean, 
/** Whether the desktop is told of a run that needs action. */
notifications: boolean, 
/** The number of runs kept for each connector. */
runs_kept: number, 
/** The number of events kept in the whole library. */
events_kept: number, 
/** The OCR and limits that a new connector starts with. */
defaults: ReadOptions, };

/** A change to the settings. An omitted field stays as it is. */
export type SettingsChange = { paused?: boolean, notifications?: boolean, runs_kept?: number, events_kept?: number, defaults?: Record<string, unknown>, };

export type Share = { name: string, documents: number, bytes: number, };

export type SnippetPart = { text: string, marked: boolean, };

export type Source = { source: string, 
/** The path under the connector's root. */
name: string, connector: string, collection: string, state: SourceState, 
/** True if `retract` withdrew the source, which can be undone. */
retracted_by_user: boolean, 
/** True if the include and exclude rules withdrew the source. */
left_out: boolean, 
/** True if a problem that needs action keeps a part of the file out of its text. */
incomplete: boolean, doc_sha256: DocHash | null, title: string | null, parser: string | null, 
/** The size of the original file. */
bytes: number, updated_at: Time | null, 
/** Tags in the form `key=value`. */
tags: Array<string>, 
/** The document type that `classify` gave the current version. */
label: string | null, 
/** The source with the same bytes that is searched and delivered in its place. */
copy_of: string | null, 
/** The archive, mailbox or document that this one lies in. */
container: string | null, author: string | null, 
/** The parser's name, such as `pdf`. */
format: string | null, 
/** The document's own date, else the source's modification time, else when its text was read. */
date: Time | null, 
/** The folder below the connector's root. It is empty for a document in the root. */
folder: string, 
/** Where a colleague opens the document. */
link: string | null, };

/** The part of a source that a selection needs, which may hold a whole library. */
export type SourceBrief = { source: string, connector: string, state: SourceState, retracted_by_user: boolean, left_out: boolean, container: string | null, };

export type SourceFilter = { collection?: string, connector?: string, state?: SourceState, is_searchable?: boolean, 
/** A parser's name, an extension, or a word such as `email`. Commas separate several. */
format?: string, label?: string, 
/** A substring of the path under the root, or of the title, in any letter case. */
name?: string, 
/** A folder or a document: its path or URL, or its path below a connector's root. */
under?: string, 
/** The earliest date that is let through. */
after?: string, 
/** The earliest date that is not. */
before?: string, };

export type SourceRef = { source: string, 
/** The connector's name, needed only when two connectors have the source. */
connector: string | null, };

export type SourceState = "current" | "stale" | "missing" | "retracted" | "failed" | "skipped" | "forgotten";

export type SqlSource = "given" | "generated" | "verified";

export type Stage = "waiting" | "listing" | "working" | "ocr" | "stopping";

/** How many of a connector's documents of one format are in one state. */
export type StateCount = { 
/** Null for files that never reached a converter. */
format: string | null, state: SourceState, count: number, };

export type StreamState = "connecting" | "live" | "reconnecting";

export type StreamStatus = { state: StreamState, lag: Lag, 
/** The reason for reconnecting. */
error: EngineError | null, retry_at: Time | null, };

export type Subject = { "connector": string } | { "destination": string } | { "database": string } | { "model": string } | { "collection": string } | { "settings": string };

export type SyncRequest = { dry_run: boolean, 
/** Hashes every file, whatever its fingerprint says. */
verify: boolean, retry_failed: boolean, 
/** Withdraws the held deletions, or if none are held, all the deletions that this run finds. */
approve_deletions: boolean, 
/** Narrows `approve_deletions` to the documents with these ids. */
approved: Array<number> | null, };

export type Table = { name: string, is_view: boolean, comment: string | null, columns: Array<Column>, primary_key: Array<string>, foreign_keys: Array<ForeignKey>, 
/** Why the table cannot be queried, if it cannot. Its columns are then unknown. */
fault?: string, };

/** A label or a section's name for the model to choose. */
export type Term = { name: string, description: string, };

/** Milliseconds since 1970, written as RFC 3339 in UTC. */
export type Time = string;

export type Trigger = "manual" | "schedule" | "watch" | "poll" | "stream";

/** Something that came with a restore or a copy, and waits until the user has agreed to what it does. */
export type Unaccepted = { 
/** What accepting would let it do, one sentence for each act. */
acts: Array<string>, } & ({ "connector": string } | { "destination": string } | { "database": string } | { "model": string } | { "collection": string } | { "settings": string });

/** The space that one connector's documents take, compressed and without the search index. Text that several connectors
 * share counts for each. */
export type Usage = { connector: string, 
/** The connector was removed, and only its history is left. */
removed: boolean, versions: number, text_bytes: number, original_bytes: number, };

export type Verdict = { question: string, passed: boolean, 
/** Null if no query ran. */
sql: string | null, sql_source: SqlSource | null, 
/** The reason why the question did not pass. */
reason: string | null, };

/** Reviewed SQL, which is run in place of generated SQL when a question means the same. */
export type VerifiedQuery = { name: string, 
/** The question that the query answers. */
question: string, 
/** The statement, with each parameter written as `:name`. */
sql: string, parameters: Array<Parameter>, };

export type Version = { 
/** Versions count from 1, oldest first. */
number: number, current: boolean, doc_sha256: DocHash, created_at: Time, reason: Reason, raw_content_sha256: RawHash, bytes: number, parser: string, parser_version: string, };

export type Whereabouts = { destination: string, 
/** Whether the destination has confirmed that it holds the document. */
holds: boolean, 
/** Whether a change of the document has yet to reach it. */
is_behind: boolean, 
/** Why that change was refused. */
refusal: string | null, };
