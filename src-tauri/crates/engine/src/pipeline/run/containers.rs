//! Takes a container's members through the pipeline.
//!
//! The container is committed first, so that its members find out if it has moved or is kept out. A seal follows the
//! last of them. After a kill the seal is missing, and the next pass opens the container again.

use std::{
    mem,
    ops::ControlFlow::{Break, Continue},
    sync::mpsc,
    thread,
};

use headwater_connectors::{Fetched, Fingerprint, Item};
use headwater_convert::{Allowance, Container, Member, Unpacked, parallelism};
use headwater_document::{Code, Diagnostic, Error, INSIDE, Result};
use parking_lot::Mutex;

use super::{
    Run,
    consider::consider,
    members::Members,
    plan::{CRASHES_TO_GIVE_UP, Step},
    prepare::{Emit, Finding, Opened, Output, Prepared, Task, prepare},
};
use crate::{
    api::{OnError, Time},
    panics,
    pipeline::load::Loaded,
    store::sources::Outcome,
};

/// A member's bytes, with what its outermost container may still unpack to.
pub(super) struct Given<'a> {
    pub(super) loaded: Loaded,
    pub(super) allowance: &'a Allowance,
}

pub(super) struct Seal {
    pub(super) key: String,
    pub(super) passed_over: Vec<String>,
    /// Why the rest of the members cannot be read.
    pub(super) fault: Option<Diagnostic>,
    pub(super) crashes: Option<u8>,
    /// Whether the container itself was not stored anew, and so may still have the fault of an earlier opening.
    pub(super) is_reopened: bool,
    pub(super) lacking: Lacking,
}

/// The ids of the members that the library has, and that their container did not give this time.
#[derive(Default)]
pub(super) struct Lacking {
    pub(super) gone: Vec<i64>,
    pub(super) unreached: Vec<i64>,
}

/// Emits a prepared item and sees to its members. Returns `false` if the run was cancelled.
pub(super) fn emit_with_members(
    run: &Run<'_>,
    mut prepared: Prepared,
    members: Members,
    opened: Option<Opened<'_>>,
    allowance: Option<&Allowance>,
    emit: Emit<'_>,
) -> Result<bool> {
    let (has_members, lacking) = match &prepared.finding {
        Finding::Changed(reading) if !prepared.is_late => {
            let is_read =
                reading.outcome() == Outcome::Read || reading.diagnostics.iter().any(|why| why.code == Code::Empty);
            (reading.conversion_key.as_ref().is_some_and(|key| key.has_members()), Some(is_read))
        }
        Finding::Same(..) => (members.are_due, None),
        _ => (false, None),
    };
    if let Some(opened) = opened.filter(|_| has_members) {
        let own = Allowance::for_file(opened.body.size);
        return unpack(run, prepared, members, &opened, allowance.unwrap_or(&own), emit);
    }
    let tasks = match lacking {
        Some(is_read) => settle(run, &prepared.item, members, is_read, &mut prepared.extras.lacking),
        None => members.keep(run, &prepared.item),
    };
    emit(Output::Item(Box::new(prepared)));
    prepare_all(run, tasks, None, emit)
}

/// Sees to the members that a container did not give. They are gone only if all of it was read.
fn settle(run: &Run<'_>, container: &Item, members: Members, is_whole: bool, lacking: &mut Lacking) -> Vec<Task> {
    if !is_whole {
        lacking.unreached = members.ids();
        return members.keep(run, container);
    }
    lacking.gone = members.ids();
    run.dropped_members.lock().extend(members.known);
    Vec::new()
}

/// Only the last task can have a use for what is `given`. The others are its members that stay as they are.
fn prepare_all(run: &Run<'_>, tasks: Vec<Task>, mut given: Option<Given<'_>>, emit: Emit<'_>) -> Result<bool> {
    for task in tasks {
        if matches!(task.step, Step::Ocr { .. }) {
            run.scans.add(task);
            continue;
        }
        run.journal.add_task();
        let given = given.take_if(|_| !matches!(task.step, Step::Keep));
        if !prepare(run, task, given, emit)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn unpack(
    run: &Run<'_>,
    mut prepared: Prepared,
    members: Members,
    opened: &Opened<'_>,
    allowance: &Allowance,
    emit: Emit<'_>,
) -> Result<bool> {
    let (item, modified) = (prepared.item.member(""), prepared.extras.modified);
    let is_reopened = matches!(prepared.finding, Finding::Same(..));
    prepared.extras.is_opened = true;
    let (mut waiting, members, passed_over) = (Some(prepared), Mutex::new(members), Mutex::new(Vec::new()));
    let take = |member: Member| {
        let mut untaken = members.lock();
        let path = untaken.path_of(&item, &member);
        let (item, given) = describe(item.member(&path), member, modified, allowance);
        let (known, inside) = untaken.take(&item.key);
        drop(untaken);
        if !run.origin.left_out(vec![&item.key]).is_empty() {
            passed_over.lock().push(path);
            return Ok(true);
        }
        if known.is_none() && run.kept_out.contains(&item.key) {
            return Ok(true);
        }
        prepare_all(run, consider(run, item, known, inside), Some(given), emit)
    };
    let before_first = || waiting.take().into_iter().for_each(|prepared| emit(Output::Item(Box::new(prepared))));
    let fault = match each_member(run, &item, opened, allowance, before_first, &take)? {
        Unpacked::Stopped => return Ok(false),
        Unpacked::Whole => None,
        Unpacked::Failed(why) => Some(why),
    };
    let mut lacking = Lacking::default();
    let tasks = settle(run, &item, members.into_inner(), fault.is_none(), &mut lacking);
    let has_crashed = fault.as_ref().is_some_and(|why| why.code == Code::ConverterFailed);
    let crashes =
        fault.as_ref().map(|_| if has_crashed { opened.crashes.saturating_add(1) } else { CRASHES_TO_GIVE_UP });
    let mut is_failed = false;
    if let Some(mut prepared) = waiting {
        if let (Finding::Changed(reading), Some(why), true) = (&mut prepared.finding, &fault, opened.is_only_container)
        {
            reading.fail(why.clone(), crashes.unwrap_or(0), &run.record.connector.options.read);
            (is_failed, prepared.extras.lacking) = (true, mem::take(&mut lacking));
        }
        emit(Output::Item(Box::new(prepared)));
    }
    if !is_failed {
        let (key, passed_over) = (item.key, passed_over.into_inner());
        emit(Output::Seal(Box::new(Seal { key, passed_over, fault, crashes, is_reopened, lacking })));
    }
    prepare_all(run, tasks, None, emit)
}

/// A member has no date of its own that can be trusted, so its bytes are its fingerprint.
pub(super) fn describe(
    mut item: Item,
    member: Member,
    fallback: Option<Time>,
    allowance: &Allowance,
) -> (Item, Given<'_>) {
    let Member { label, modified, body, .. } = member;
    let fingerprint = Fingerprint([b"sha256", &body.raw.0[..]].concat());
    (item.bytes, item.fingerprint, item.label) = (body.size, fingerprint.clone(), Some(Box::new(label.clone())));
    let fetched = Fetched {
        fingerprint,
        settled: true,
        label: Some(label),
        modified: modified.or(fallback),
        ..Fetched::default()
    };
    (item, Given { loaded: Loaded { fetched, body }, allowance })
}

const MOST_REMOTE_TAKERS: usize = 8;

/// The members of an archive or mailbox near the top are taken by several threads, since it may be all that the run has.
pub(super) fn each_member(
    run: &Run<'_>,
    item: &Item,
    opened: &Opened<'_>,
    allowance: &Allowance,
    mut before_each: impl FnMut(),
    take: &(dyn Fn(Member) -> Result<bool> + Sync),
) -> Result<Unpacked> {
    let (connector, depth) =
        (&run.record.connector, item.key[item.key.len() - item.member_len..].matches(INSIDE).count());
    let converter = run.pipeline.converter(&connector.uuid, &connector.options.read, run.ocr_stop);
    let container = Container { label: &opened.label, body: &opened.body, depth, allowance };
    let is_spread = opened.is_only_container && depth < 2 && connector.options.on_error != OnError::Fail;
    let outcome = Mutex::new(Ok(true));
    let take = |member: Member| {
        // With no taker left, the next member would wait for ever.
        let taken = panics::caught(|| take(member));
        let mut outcome = outcome.lock();
        if *outcome == Ok(true) {
            *outcome = taken;
        }
    };
    // Every thread of the run may be in a container, and each taker holds a member's bytes.
    let remote = run.pipeline.executor.remote_slots().min(MOST_REMOTE_TAKERS);
    let (send, members) = mpsc::sync_channel(0);
    let members = Mutex::new(members);
    let unpacked = thread::scope(|scope| {
        let next = || members.lock().recv().ok();
        let takers: Vec<_> = (0..if is_spread { parallelism() + remote } else { 0 })
            .map(|_| scope.spawn(move || std::iter::from_fn(next).for_each(take)))
            .collect();
        let unpacked = converter.unpack(&container, &mut |member| {
            before_each();
            if is_spread {
                drop(send.send(member))
            } else {
                take(member)
            }
            if *outcome.lock() == Ok(true) { Continue(()) } else { Break(()) }
        });
        drop(send);
        takers.into_iter().try_for_each(|taker| taker.join().map_err(|_| Error::internal("a thread panicked")))?;
        unpacked
    })?;
    Ok(if outcome.into_inner()? { unpacked } else { Unpacked::Stopped })
}
