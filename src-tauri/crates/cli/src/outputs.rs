use headwater_engine::{DestinationChange, Engine, ModelChange, Result};
use serde_json::json;

use crate::{
    args::{DestinationCommand, ModelCommand},
    human::outputs,
    output::Output,
    progress::Bar,
    prompt::key_if,
    signals::{interrupted_status, stop_on_signal},
};

pub(crate) fn destination(engine: &Engine, command: DestinationCommand, out: &mut Output) -> Result<()> {
    match command {
        DestinationCommand::Add { url, collection, options } => {
            let change =
                DestinationChange { url: Some(url), collection, key: key_if(options.key.ask_key)?, ..options.into() };
            out.one(&engine.destinations.add(&change)?, outputs::saved)
        }
        DestinationCommand::List => out.rows(&engine.destinations.list()?, outputs::destinations),
        DestinationCommand::Former { dismiss: None } => {
            out.rows(&engine.destinations.former()?, outputs::former_destinations)
        }
        DestinationCommand::Former { dismiss: Some(url) } => {
            out.rows(&engine.destinations.dismiss_former(&url)?, |_| "`forget` no longer names it.".into())
        }
        DestinationCommand::Edit { destination, url, options } => {
            let change = DestinationChange { url, key: key_if(options.key.ask_key)?, ..options.into() };
            let edited = engine.destinations.edit(&destination, &change)?;
            edited.left_behind.iter().for_each(|warning| out.warn(warning));
            out.one(&edited, outputs::saved)
        }
        DestinationCommand::Test { name } => {
            let message = engine.destinations.test(&DestinationChange::default(), Some(&name))?;
            out.one(&json!({ "name": name, "message": message }), |_| message.clone())
        }
        DestinationCommand::Remove { name, purge } => {
            let gone = engine.destinations.remove(&name, purge)?;
            gone.left_behind.iter().for_each(|warning| out.warn(warning));
            out.one(&gone, |gone| outputs::removed(gone, purge))
        }
    }
}

pub(crate) fn model(engine: &Engine, command: ModelCommand, out: &mut Output) -> Result<()> {
    match command {
        ModelCommand::Set { role, options } => {
            let change = ModelChange { key: key_if(options.key.ask_key)?, ..(*options).into() };
            let bar = Bar::new("Downloading", out.is_json());
            let model = engine.models.set(role, &change, &stop_on_signal()?, &|download| bar.show_download(download));
            drop(bar);
            out.one(&model?, outputs::model_set)
        }
        ModelCommand::List => out.rows(&engine.models.list()?, outputs::models),
        ModelCommand::Unset { role } => out.one(&engine.models.unset(role)?, outputs::model_unset),
    }
}

pub(crate) fn backfill(engine: &Engine, destination: Option<&str>, start_again: bool, out: &mut Output) -> Result<()> {
    let (bar, stop) = (Bar::new("Backfill", out.is_json()), stop_on_signal()?);
    let summary = engine.delivery.backfill(destination, start_again, &stop, &|backlog| bar.show_backlog(backlog));
    drop(bar);
    if stop.is_cancelled() {
        out.worsen(interrupted_status());
    }
    out.one(&summary?, outputs::backfilled)
}
