//! The one workflow and its one activity. Their input is a task's id, and their failures say only what kind they are, so
//! a history holds nothing of a document.

#![expect(unreachable_pub, reason = "the SDK's macros need public items")]

use std::{sync::Arc, time::Duration};

use headwater_document::{CancellationToken, ErrorCode};
use temporalio_common::RetryPolicy;
use temporalio_macros::{activities, workflow, workflow_methods};
use temporalio_sdk::{
    ActivityOptions, ApplicationFailure, WorkflowContext, WorkflowResult,
    activities::{ActivityContext, ActivityError},
};
use tokio::{task::spawn_blocking, time::sleep};

use crate::worker::Performer;

/// Each page has a deadline of its own, so this only ends what no one waits for.
pub(super) const LONGEST_TASK: Duration = Duration::from_secs(24 * 60 * 60);
/// A worker that is silent for this long is taken for dead.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(15);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A file that takes whole machines down must not go round all of them.
const ATTEMPTS: u32 = 5;

#[workflow]
#[derive(Default)]
pub struct RunTask;

#[workflow_methods]
impl RunTask {
    #[run]
    pub async fn run(ctx: &mut WorkflowContext<Self>, id: String) -> WorkflowResult<()> {
        let options = ActivityOptions::with_start_to_close_timeout(LONGEST_TASK)
            .heartbeat_timeout(HEARTBEAT_TIMEOUT)
            .retry_policy(RetryPolicy::builder().maximum_attempts(ATTEMPTS).build());
        Ok(ctx.execute_activity(Activities::perform, id, options.build()).await?)
    }
}

pub struct Activities(pub(super) Arc<Performer>);

#[activities]
impl Activities {
    #[activity]
    pub async fn perform(self: Arc<Self>, ctx: ActivityContext, id: String) -> Result<(), ActivityError> {
        let stop = CancellationToken::default();
        let its_stop = stop.clone();
        let mut work = spawn_blocking(move || self.0.perform(&id, &its_stop));
        let outcome = loop {
            tokio::select! {
                outcome = &mut work => break outcome,
                () = ctx.cancelled(), if !stop.is_cancelled() => stop.cancel(),
                () = sleep(HEARTBEAT) => ctx.record_heartbeat(()).await?,
            }
        };
        let code = match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(error)) => error.code,
            Err(_) => ErrorCode::Internal,
        };
        tracing::warn!(?code, "a task failed");
        let failure =
            if code == ErrorCode::NotFound { ApplicationFailure::non_retryable } else { ApplicationFailure::new };
        Err(failure(format!("{code:?}")).into())
    }
}
