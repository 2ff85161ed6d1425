//! The commands for destinations and models, and the deliveries that other commands end with.

use headwater_engine::{CancellationToken, DestinationChange, Engine, Error, ModelChange, Result};
use serde_json::json;

use crate::{
    args::{DestinationCommand, ModelCommand},
    commands::ask_secret,
    human::outputs,
    output::{Output, Status},
    progress::Bar,
    signals::{cut_short, stop_on_signal},
};

pub(crate) fn key_if(asked_for: bool) -> Result<Option<String>> {
    asked_for.then(|| ask_secret("Key or password")).transpose()
}

pub(crate) fn destination(engine: &Engine, command: DestinationCommand, out: &mut Output) -> Result<()> {
    match command {
        DestinationCommand::Add { url, collection, options } => {
            let change =
                DestinationChange { url: Some(url), collection, key: key_if(options.key.ask_key)?, ..options.into() };
            out.one(&engine.add_destination(&change)?, outputs::saved)
        }
        DestinationCommand::List => out.rows(&engine.destinations()?, outputs::destinations),
        DestinationCommand::Former { dismiss: None } => out.rows(&engine.former_destinations()?, outputs::formers),
        DestinationCommand::Former { dismiss: Some(url) } => {
            out.rows(&engine.dismiss_former_destination(&url)?, |_| "`forget` no longer names it.".into())
        }
        DestinationCommand::Edit { destination, url, options } => {
            let change = DestinationChange { url, key: key_if(options.key.ask_key)?, ..options.into() };
            let edited = engine.edit_destination(&destination, &change)?;
            edited.left_behind.iter().for_each(|warning| out.warn(warning));
            out.one(&edited, outputs::saved)
        }
        DestinationCommand::Test { name } => {
            let message = engine.test_destination(&DestinationChange::default(), Some(&name))?;
            out.one(&json!({ "name": name, "message": message }), |_| message.clone())
        }
        DestinationCommand::Remove { name, purge } => {
            let gone = engine.remove_destination(&name, purge)?;
            gone.left_behind.iter().for_each(|warning| out.warn(warning));
            out.one(&gone, |gone| outputs::removed(gone, purge))
        }
    }
}

pub(crate) fn model(engine: &Engine, command: ModelCommand, out: &mut Output) -> Result<()> {
    match command {
        ModelCommand::Set { role, options } => {
            let change = ModelChange { key: key_if(options.key.ask_key)?, ..(*options).into() };
            let bar = Bar::new("Downloading", !out.is_json());
            let model = engine.set_model(role, &change, &stop_on_signal()?, &|download| bar.show_download(download));
            drop(bar);
            out.one(&model?, outputs::model_set)
        }
        ModelCommand::List => out.rows(&engine.models()?, outputs::models),
        ModelCommand::Unset { role } => out.one(&engine.unset_model(role)?, outputs::model_unset),
    }
}

pub(crate) fn backfill(engine: &Engine, destination: Option<&str>, start_again: bool, out: &mut Output) -> Result<()> {
    let (bar, stop) = (Bar::new("Backfill", !out.is_json()), stop_on_signal()?);
    let summary = engine.backfill(destination, start_again, &stop, &|backlog| bar.show_backlog(backlog));
    drop(bar);
    if stop.is_cancelled() {
        out.worsen(cut_short());
    }
    out.one(&summary?, outputs::backfilled)
}

pub(crate) fn deliver(engine: &Engine, stop: &CancellationToken, out: &mut Output) -> Result<()> {
    let bar = Bar::new("Delivering", !out.is_json());
    let setbacks = engine.deliver(stop, &|backlog| bar.show_backlog(backlog));
    drop(bar);
    tell(&setbacks?, out);
    Ok(())
}

/// Makes a change, and passes it on to the destinations before the command ends.
pub(crate) fn delivering<T>(engine: &Engine, out: &mut Output, change: impl FnOnce() -> Result<T>) -> Result<T> {
    let (value, setbacks) = engine.delivering(change)?;
    tell(&setbacks, out);
    Ok(value)
}

pub(crate) fn tell(setbacks: &[Error], out: &mut Output) {
    for setback in setbacks {
        out.warn(setback);
        out.worsen(Status::SomeFailed);
    }
}
