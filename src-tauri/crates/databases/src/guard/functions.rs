//! The built-in functions that change nothing, wait for nothing, and read nothing but their arguments, the
//! clock or a random number.

use crate::DatabaseKind;

const BOTH: &str = "
    avg count max min string_agg sum percentile_cont percentile_disc
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    abs acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 mod pi pow power
    radians random round sign sin sinh sqrt tan tanh trunc
    coalesce concat concat_ws format length lower ltrim nullif octet_length replace rtrim substr substring trim unistr upper
    current_date current_time current_timestamp date time
    json json_array json_array_length json_object jsonb_set";

/// SQLite's list includes the functions behind its operators, since its authorizer asks about them too.
const SQLITE: &str = "
    group_concat total log2
    char glob hex if ifnull iif instr like likelihood likely match printf quote soundex typeof unhex unicode unlikely
    datetime julianday strftime timediff unixepoch
    -> ->> json_error_position json_extract json_group_array json_group_object json_insert json_patch json_pretty
    json_quote json_remove json_replace json_set json_type json_valid jsonb jsonb_array jsonb_extract jsonb_object
    bm25 highlight snippet";

/// The last three are reserved words, which the parser takes for calls in `LIKE ALL (…)`.
const POSTGRESQL: &str = "
    any_value array_agg bit_and bit_or bit_xor bool_and bool_or corr covar_pop covar_samp every grouping mode
    regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy
    stddev stddev_pop stddev_samp var_pop var_samp variance
    cbrt cot div gcd greatest lcm least num_nonnulls num_nulls scale trim_scale width_bucket
    ascii bit_length btrim char_length character_length chr decode encode initcap left lpad md5 overlay quote_ident quote_literal
    regexp_count regexp_instr regexp_like regexp_match regexp_replace regexp_split_to_array regexp_substr
    repeat reverse right rpad sha256 split_part starts_with string_to_array strpos to_char to_hex to_number translate
    age date_add date_bin date_part date_subtract date_trunc isfinite justify_days justify_hours justify_interval
    localtime localtimestamp make_date make_interval make_time make_timestamp make_timestamptz now statement_timestamp
    timezone to_date to_timestamp transaction_timestamp
    daterange int4range int8range isempty lower_inc numrange tsrange tstzrange upper_inc
    array array_append array_cat array_length array_lower array_position array_positions array_prepend array_remove
    array_replace array_to_string array_upper cardinality row
    array_to_json json_agg json_build_array json_build_object
    json_extract_path json_extract_path_text json_object_agg json_strip_nulls json_typeof
    jsonb_agg jsonb_array_length jsonb_build_array jsonb_build_object
    jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object_agg jsonb_path_exists
    jsonb_path_match jsonb_path_query_array jsonb_path_query_first jsonb_pretty jsonb_strip_nulls
    jsonb_typeof row_to_json to_json to_jsonb
    phraseto_tsquery plainto_tsquery to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd websearch_to_tsquery
    array_dims array_ndims clock_timestamp host masklen network pg_size_pretty pg_typeof
    current_database current_schema enum_range
    all any some";

/// The functions that return rows, and so may stand in FROM.
const POSTGRESQL_TABLES: &str = "
    generate_series generate_subscripts unnest regexp_matches regexp_split_to_table string_to_table
    json_array_elements json_array_elements_text json_each json_each_text json_object_keys json_to_record json_to_recordset
    jsonb_array_elements jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys jsonb_path_query
    jsonb_to_record jsonb_to_recordset";
const SQLITE_TABLES: &str = "json_each json_tree";

pub(crate) fn is_pure(kind: DatabaseKind, name: &str) -> bool {
    match kind {
        DatabaseKind::Sqlite => is_in(&[BOTH, SQLITE], name),
        DatabaseKind::Postgresql => is_in(&[BOTH, POSTGRESQL, POSTGRESQL_TABLES], name),
    }
}

pub(super) fn gives_table(kind: DatabaseKind, name: &str) -> bool {
    match kind {
        DatabaseKind::Sqlite => is_in(&[SQLITE_TABLES], name),
        DatabaseKind::Postgresql => is_in(&[POSTGRESQL_TABLES], name),
    }
}

fn is_in(lists: &[&str], name: &str) -> bool {
    lists.iter().flat_map(|list| list.split_whitespace()).any(|known| known.eq_ignore_ascii_case(name))
}
