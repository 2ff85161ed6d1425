//! The progress bar. It draws on standard error, and only on a terminal.

use std::time::Duration;

use headwater_engine::{Backlog, Download, Progress, Stage, wording::count};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::human::{one_line, printable};

const TEMPLATE: &str = "{prefix:.bold} {bar:24.cyan/white} {human_pos}/{human_len} {wide_msg}";

pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new(name: &str, visible: bool) -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = if visible { ProgressBar::new(0) } else { ProgressBar::hidden() };
        Self(bar.with_style(style).with_prefix(printable(&one_line(name))).with_finish(ProgressFinish::AndClear))
    }

    pub(crate) fn show_download(&self, Download { bytes, total }: Download) {
        self.0.set_message("MB");
        self.0.set_length(total / 1_000_000);
        self.0.set_position(bytes / 1_000_000);
    }

    pub(crate) fn show_backlog(&self, Backlog { passages_to_embed, documents_to_deliver }: Backlog) {
        let parts = [(passages_to_embed, "passage", "embed"), (documents_to_deliver, "document", "deliver")];
        let parts = parts
            .iter()
            .filter(|part| part.0 > 0)
            .map(|(left, noun, verb)| format!("{} to {verb}", count(*left, noun)));
        self.0.set_message(parts.collect::<Vec<_>>().join(" · "));
        self.show_left(passages_to_embed + documents_to_deliver);
    }

    /// Shows the remaining work against the largest backlog seen so far.
    pub(crate) fn show_left(&self, left: u64) {
        let total = self.0.length().unwrap_or(0).max(left);
        self.0.set_length(total);
        self.0.set_position(total - left);
    }

    pub(crate) fn show(&self, progress: &Progress) {
        let message = match progress.stage {
            Stage::Waiting => "waiting for another run of this connector".into(),
            Stage::Listing => "looking for changes".into(),
            Stage::Stopping => "stopping; press Ctrl-C again to quit at once".into(),
            Stage::Working => {
                let failed =
                    Some(progress.phases.failed).filter(|&failed| failed > 0).map(|failed| format!("{failed} failed"));
                let left = progress.seconds_left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                let left = left.map(|left| format!("about {:#} left", HumanDuration(left)));
                let file = progress.files.first().map(|file| one_line(&file.name));
                [failed, left, file].into_iter().flatten().collect::<Vec<_>>().join(" · ")
            }
        };
        self.0.set_message(printable(&message));
        self.0.update(|state| {
            state.set_len(progress.phases.total());
            state.set_pos(progress.phases.ended());
        });
    }
}
