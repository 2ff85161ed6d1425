//! How the page calls a command: by its name, with a list of arguments.

#[cfg(test)]
pub(crate) mod typescript;

use headwater_engine::{Error, Result};
use serde_json::Value;
use tauri::{WebviewWindow, async_runtime, ipc::Response};

use crate::{
    commands::{DESKTOP, ENGINE},
    library::Host,
};

pub(crate) struct Command {
    pub(crate) name: &'static str,
    /// Returns the answer as JSON.
    pub(crate) run: fn(&Host, Vec<Value>) -> Result<String>,
    #[cfg(test)]
    pub(crate) declare: fn(&mut typescript::Bindings),
}

/// Makes a table of commands from lines of the form `name(parameters) -> Answer = body;`. The statement after the
/// table's name runs before each body.
macro_rules! commands {
    (
        $table:ident, $host:ident, $prelude:stmt;
        $($(#[doc = $doc:literal])* $name:ident($($parameter:ident: $type:ty),*) -> $answer:ty = $body:expr;)*
    ) => {
        #[allow(unused_mut, unused_variables, clippy::unit_arg, reason = "not every command uses all that it is given")]
        pub(crate) static $table: &[crate::ipc::Command] = &[$(crate::ipc::Command {
            name: stringify!($name),
            run: |$host, arguments| {
                let mut arguments = arguments.into_iter();
                $(let $parameter: $type = crate::ipc::argument(stringify!($parameter), arguments.next())?;)*
                $prelude
                let answer: Result<$answer> = $body;
                serde_json::to_string(&answer?).map_err(Error::internal)
            },
            #[cfg(test)]
            declare: |bindings| {
                let parameters = [$((stringify!($parameter), bindings.add::<$type>())),*];
                bindings.command::<$answer>(&[$($doc),*], stringify!($name), &parameters);
            },
        }),*];
    };
}
pub(crate) use commands;

/// The parser's error is left out, since it can quote a secret.
pub(crate) fn argument<T: serde::de::DeserializeOwned>(name: &str, value: Option<Value>) -> Result<T> {
    serde_json::from_value(value.unwrap_or_default()).map_err(|_| Error::internal(format!("a malformed {name}")))
}

/// Every command blocks, so none runs on the main thread or an async one.
#[tauri::command]
pub(crate) async fn call(window: WebviewWindow, name: String, arguments: Vec<Value>) -> Result<Response> {
    let command = ENGINE.iter().chain(DESKTOP).find(|command| command.name == name);
    let run = command.ok_or_else(|| Error::internal(format!("there is no command {name}")))?.run;
    let answer = async_runtime::spawn_blocking(move || run(&Host { window }, arguments));
    answer.await.map_err(Error::internal)?.map(Response::new)
}
