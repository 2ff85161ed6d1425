use headwater_document::{CancellationToken, Error, OrLog, Result};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use thread_priority::{ThreadPriority, set_current_thread_priority};

use super::{Embedder, Piece, mean_vector, normalised, prefixes::Prefixes, split};
use crate::{ModelSetting, local::Model};

pub(super) struct Local {
    model: Model,
    prefixes: Prefixes,
    context: usize,
    /// Passages have their own thread pool, so that a question never queues behind a batch of them.
    background: ThreadPool,
}

/// Leaves the cores to whatever the user is doing.
fn lower_priority() {
    const BELOW_NORMAL: u8 = 23;
    if let Ok(value) = BELOW_NORMAL.try_into() {
        set_current_thread_priority(ThreadPriority::Crossplatform(value)).or_log("lower a thread’s priority");
    }
}

impl Local {
    pub(super) fn open(setting: &ModelSetting) -> Result<Self> {
        let model = Model::open(setting)?;
        let prefixes = Prefixes::of(setting, model.spec.prompts.clone());
        let context = model.spec.context.min(setting.context_tokens.map_or(usize::MAX, |tokens| tokens as usize));
        let background = ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build().map_err(Error::internal)?;
        Ok(Self { model, prefixes, context, background })
    }

    /// Each piece goes through the model alone. On a CPU a batch gains nothing and pays for its padding,
    /// and this way every step of the model uses all cores.
    fn embed(&self, prefix: &str, texts: &[&str], stop: &CancellationToken) -> Result<Vec<Vec<Piece>>> {
        let tokens = |text: &str| self.model.tokens(&format!("{prefix}{text}"));
        let pieces = |text: &&str| {
            let spans = split::to_fit(text, self.context, |piece| Ok(tokens(piece)?.len()))?;
            let vectors = spans.into_par_iter().map(|span| {
                if stop.is_cancelled() {
                    return Err(Error::stopped());
                }
                Ok(Piece { vector: normalised(self.model.vector(&tokens(&text[span.clone()])?)?)?, span })
            });
            vectors.collect()
        };
        texts.par_iter().map(pieces).collect()
    }
}

impl Embedder for Local {
    fn batch(&self) -> usize {
        8 * self.background.current_num_threads()
    }

    fn passages(&self, texts: &[&str], stop: &CancellationToken) -> Result<Vec<Vec<Piece>>> {
        self.background.install(|| self.embed(&self.prefixes.passage, texts, stop))
    }

    fn query(&self, text: &str, stop: &CancellationToken) -> Result<Vec<f32>> {
        mean_vector(self.embed(&self.prefixes.query, &[text], stop)?)
    }
}
