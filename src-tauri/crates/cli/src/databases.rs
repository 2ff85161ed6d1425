use headwater_engine::{
    Engine, Error, ErrorCode, Findings, NewDatabase, QueryLimits, Result, SearchRequest, VerifiedQuery,
};
use serde_json::{Value, json};

use crate::{
    args::{DatabaseCommand, SqlCommand, VerifiedCommand},
    human::{databases, documents},
    output::{Output, Status, with_origin},
    prompt::key_if,
    signals::stop_on_signal,
};

pub(crate) fn run(engine: &Engine, command: SqlCommand, out: &mut Output) -> Result<()> {
    match command {
        SqlCommand::Database(command) => database(engine, command, out),
        SqlCommand::Verified(command) => verified(engine, command, out),
        SqlCommand::DescribeSchema { database } => {
            out.rows(&engine.databases.describe_schema(&database, &stop_on_signal()?)?, databases::cards)
        }
        SqlCommand::Ask { database, question, sql, limits } => {
            let stop = &stop_on_signal()?;
            let answer = match sql {
                Some(sql) => engine.databases.run_sql(&database, &sql, limits.into(), stop),
                None => engine.databases.ask(&database, &question.unwrap_or_default(), limits.into(), stop),
            }?;
            answer.warnings.iter().for_each(|warning| out.warn(warning));
            out.one(&answer, databases::answer)
        }
        SqlCommand::EvalSql { database, file, limits } => {
            let all =
                engine.databases.eval_sql(&database, &file, limits.into(), &stop_on_signal()?, &mut |verdict| {
                    out.one(verdict, databases::verdict)
                })?;
            if all.verdicts.iter().any(|verdict| !verdict.passed) {
                out.worsen(Status::SomeFailed);
            }
            let score = json!({ "correct": all.correct, "total": all.verdicts.len(), "score": all.score });
            out.one(&score, |_| databases::score(&all))
        }
    }
}

fn database(engine: &Engine, command: DatabaseCommand, out: &mut Output) -> Result<()> {
    match command {
        DatabaseCommand::Add { url, name, key } => {
            let new = NewDatabase { name, url, key_env: key.key_env, key: key_if(key.ask_key)? };
            let added = engine.databases.add(&new)?;
            out.one(&added, |added| format!("Added “{}”. It is only ever read.", added.name))?;
            warn_of_check(engine, &added.name, out)
        }
        DatabaseCommand::Edit { name, url, key } => {
            let change =
                NewDatabase { name, url: url.unwrap_or_default(), key_env: key.key_env, key: key_if(key.ask_key)? };
            out.one(&engine.databases.edit(&change)?, |edited| format!("Changed “{}”.", edited.name))?;
            warn_of_check(engine, &change.name, out)
        }
        DatabaseCommand::List => out.rows(&engine.databases.list()?, databases::list),
        DatabaseCommand::Remove { name } => {
            out.one(&engine.databases.remove(&name)?, |gone| format!("Removed “{}”. Its data is untouched.", gone.name))
        }
    }
}

fn warn_of_check(engine: &Engine, name: &str, out: &Output) -> Result<()> {
    let check = engine.databases.check(name)?;
    let code = if check.ok { ErrorCode::NotSetUp } else { ErrorCode::Unreachable };
    check.remedy.into_iter().for_each(|remedy| out.warn(&Error::new(code, &check.message, remedy)));
    Ok(())
}

fn verified(engine: &Engine, command: VerifiedCommand, out: &mut Output) -> Result<()> {
    match command {
        VerifiedCommand::Add { database, name, question, sql, parameters } => {
            let added =
                engine.databases.add_verified_query(&database, &VerifiedQuery { name, question, sql, parameters })?;
            out.one(&added, |added| format!("Added “{}”.", added.name))
        }
        VerifiedCommand::List { database } => {
            out.rows(&engine.databases.verified_queries(&database)?, databases::verified)
        }
        VerifiedCommand::Remove { database, name } => out
            .one(&engine.databases.remove_verified_query(&database, &name)?, |gone| {
                format!("Removed “{}”.", gone.name)
            }),
    }
}

pub(crate) fn search(engine: &Engine, request: &SearchRequest, database: &str, out: &mut Output) -> Result<()> {
    let Findings { corpus, database: answer, warnings } =
        engine.databases.search_with_database(request, database, QueryLimits::default(), &stop_on_signal()?)?;
    warnings.iter().for_each(|warning| out.warn(warning));
    if let Some(answer) = answer {
        answer.warnings.iter().for_each(|warning| out.warn(warning));
        let text = format!("From the database “{database}”:\n\n{}", databases::answer(&answer));
        out.one(&with_origin("database", &answer), |_| text)?;
    }
    let Some(results) = corpus else { return Ok(()) };
    results.warnings.iter().for_each(|warning| out.warn(warning));
    let hits: Vec<Value> = results.hits.iter().map(|hit| with_origin("corpus", hit)).collect();
    out.rows(&hits, |_| format!("From the documents:\n\n{}", documents::hits(&results.hits)))
}
