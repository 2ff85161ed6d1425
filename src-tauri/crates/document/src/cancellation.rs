use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// Asks running work to commit what it has and end.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken {
    cancelled: Arc<AtomicBool>,
    parent: Option<Arc<Self>>,
}

/// Wraps a flag that a signal handler sets.
impl From<Arc<AtomicBool>> for CancellationToken {
    fn from(cancelled: Arc<AtomicBool>) -> Self {
        Self { cancelled, parent: None }
    }
}

impl CancellationToken {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// Returns a token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        Self { cancelled: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }
}
