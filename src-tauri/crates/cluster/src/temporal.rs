//! All that speaks to Temporal. Its SDK finds the server, the namespace and any key in `TEMPORAL_*` or `temporal.toml`.

mod workflow;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use headwater_access::http::{block_on_while, install_tls_provider, runtime};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use temporalio_client::{
    Client, ClientOptions, Connection, UntypedWorkflow, WorkflowStartOptions,
    errors::{WorkflowGetResultError, WorkflowStartError},
    grpc::WorkflowService,
    tonic::Request,
};
use temporalio_common::protos::temporal::api::{
    enums::v1::TaskQueueType, taskqueue::v1::TaskQueue, workflowservice::v1::DescribeTaskQueueRequest,
};
use temporalio_sdk::{
    Runtime, Worker, WorkerOptions,
    runtime::{
        PollerBehavior, RuntimeOptions,
        worker_tuner::{FixedSizeSlotSupplier, TunerHolder},
    },
};
use tokio::time::{sleep, timeout};

use self::workflow::{Activities, LONGEST_TASK, RunTask};
use crate::{
    message::Ending,
    roster::{Identity, Queues},
    worker::Performer,
};

/// The SDK retries a failed call for much longer than anyone should wait to hear of it.
const CALL_TIME: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(100);
/// A worker renews its poll every minute, and the server lists it for five.
const LIVE_FOR: Duration = Duration::from_secs(75);

pub(crate) struct Temporal {
    client: Client,
    server: String,
}

impl Temporal {
    pub(crate) fn connect() -> Result<Self> {
        install_tls_provider();
        // The error could quote a key.
        let (connection, client) = ClientOptions::load_from_config(Default::default()).map_err(|_| {
            Error::invalid(
                "The settings for Temporal are not valid.",
                "Check the TEMPORAL_ variables and temporal.toml.",
            )
        })?;
        let target = &connection.target;
        let server =
            format!("{}:{}", target.host_str().unwrap_or_default(), target.port_or_known_default().unwrap_or_default());
        let connection = call(&server, Connection::connect(connection))?;
        Ok(Self { client: Client::new(connection, client).map_err(Error::internal)?, server })
    }

    pub(crate) fn workers(&self, queues: &Queues) -> Result<Vec<Identity>> {
        let request = DescribeTaskQueueRequest {
            namespace: self.client.options().namespace.clone(),
            task_queue: Some(TaskQueue { name: queues.roster.clone(), ..TaskQueue::default() }),
            task_queue_type: TaskQueueType::Activity.into(),
            ..DescribeTaskQueueRequest::default()
        };
        let mut client = self.client.clone();
        let described = async {
            client.describe_task_queue(Request::new(request)).await.map_err(|status| status.message().to_owned())
        };
        let pollers = call(&self.server, described)?.into_inner().pollers.into_iter().filter(|poller| {
            let seen = poller.last_access_time.and_then(|time| SystemTime::try_from(time).ok());
            seen.is_some_and(|seen| seen + LIVE_FOR > SystemTime::now())
        });
        Ok(pollers.filter_map(|poller| serde_json::from_str(&poller.identity).ok()).collect())
    }

    /// Has a worker do the task, however long the server is away.
    pub(crate) fn run(&self, queues: &Queues, id: &str, is_wanted: &dyn Fn() -> bool) -> Result<Ending> {
        block_on_while(is_wanted, self.start_and_wait(queues, id)).unwrap_or_else(|| {
            self.terminate(id);
            Ok(Ending::Unwanted)
        })
    }

    async fn start_and_wait(&self, queues: &Queues, id: &str) -> Result<Ending> {
        let options = WorkflowStartOptions::new(&queues.tasks, id).execution_timeout(LONGEST_TASK).build();
        match self.client.start_workflow(RunTask::run, id.to_owned(), options).await {
            Ok(_) | Err(WorkflowStartError::AlreadyStarted { .. }) => {}
            Err(cause) => return Err(unreachable(&self.server, cause)),
        }
        loop {
            match self.client.get_workflow_handle::<RunTask>(id).get_result(Default::default()).await {
                Ok(()) => return Ok(Ending::Answered),
                Err(WorkflowGetResultError::Rpc(_)) => sleep(CALL_TIME).await,
                Err(_) => return Ok(Ending::GivenUp),
            }
        }
    }

    /// If this fails, the workflow ends by itself when a worker finds its task gone.
    pub(crate) fn terminate(&self, id: &str) {
        let workflow = self.client.get_workflow_handle::<UntypedWorkflow>(id);
        drop(call(&self.server, workflow.terminate(Default::default())));
    }

    pub(crate) fn serve(
        &self,
        queues: &Queues,
        identity: &Identity,
        performer: Performer,
        stop: &CancellationToken,
    ) -> Result<()> {
        let (name, performer) = (serde_json::to_string(identity).map_err(Error::internal)?, Arc::new(performer));
        let slots = |count: usize| FixedSizeSlotSupplier::new(count);
        let tuner = TunerHolder::builder()
            .activity_task_slot_supplier(slots(identity.slots))
            .workflow_task_slot_supplier(slots(identity.slots.max(4)))
            .local_activity_task_slot_supplier(slots(1))
            .nexus_task_slot_supplier(slots(1));
        // With no cache, a workflow is not tied to the worker that began it, which may have died.
        let tasks = WorkerOptions::new(&queues.tasks)
            .client_identity_override(identity.name.clone())
            .max_cached_workflows(0)
            .tuner(tuner.build())
            .graceful_shutdown_period(Duration::ZERO)
            .register_activities(Activities(Arc::clone(&performer)))
            .register_workflow::<RunTask>()
            .map_err(Error::internal)?;
        let roster = WorkerOptions::new(&queues.roster)
            .client_identity_override(name)
            .activity_task_poller_behavior(PollerBehavior::SimpleMaximum(1))
            .register_activities(Activities(performer));
        runtime().block_on(async {
            // A worker's own heartbeat only reports its machine's load, which nothing here reads and Wine cannot give.
            let options = RuntimeOptions::builder().heartbeat_interval(None).build().map_err(Error::internal)?;
            let sdk = Runtime::from_current_tokio(options).map_err(Error::internal)?;
            let worker = |options| Worker::new(&sdk, self.client.clone(), options).map_err(Error::internal);
            let (mut tasks, mut roster) = (worker(tasks.build())?, worker(roster.build())?);
            let (end_tasks, end_roster) = (tasks.shutdown_handle(), roster.shutdown_handle());
            let on_stop = async {
                while !stop.is_cancelled() {
                    sleep(POLL).await;
                }
                end_tasks();
                end_roster();
                // A server that is away would hold up the end for good.
                sleep(CALL_TIME).await;
            };
            tokio::select! {
                ended = async { tokio::try_join!(tasks.run(), roster.run()) } => ended.map(drop).map_err(|cause| unreachable(&self.server, cause)),
                () = on_stop => Ok(()),
            }
        })
    }
}

fn call<T>(server: &str, call: impl Future<Output = Result<T, impl ToString>>) -> Result<T> {
    match runtime().block_on(async { timeout(CALL_TIME, call).await }) {
        Ok(answer) => answer.map_err(|cause| unreachable(server, cause)),
        Err(_) => Err(unreachable(server, "it does not answer")),
    }
}

fn unreachable(server: &str, cause: impl ToString) -> Error {
    let message =
        format!("The Temporal server at {server} cannot be used: {}.", cause.to_string().trim_end_matches('.'));
    Error::new(
        ErrorCode::Unreachable,
        message,
        "Start it, or check TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_API_KEY.",
    )
}
