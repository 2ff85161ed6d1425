//! Reports what the server lacks, with the steps that its administrator must take.

use headwater_document::{Error, ErrorCode, Remedy, Result};

pub(super) struct Fault {
    what: String,
    fix: Fix,
}

enum Fix {
    Sql(String),
    /// A setting that takes a restart.
    System(String),
    /// A setting on a hosted server, which allows no `ALTER SYSTEM`, and the place to set it in.
    Hosted(String, &'static str),
}

/// A hosting service, which is recognised by a role that it makes on the server.
pub(super) struct Host {
    pub(super) role: &'static str,
    pub(super) logical: &'static str,
    place: &'static str,
}

pub(super) const RDS_ROLE: &str = "rds_replication";
pub(super) static HOSTS: [Host; 2] = [
    Host { role: RDS_ROLE, logical: "rds.logical_replication = 1", place: "the server’s parameter group" },
    Host { role: "cloudsqlsuperuser", logical: "cloudsql.logical_decoding = on", place: "the instance’s flags" },
];

impl Fault {
    pub(super) fn new(what: String, sql: String) -> Self {
        Self { what, fix: Fix::Sql(sql) }
    }

    pub(super) fn setting(what: String, assignment: &str, host: Option<&Host>) -> Self {
        let fix = match host {
            Some(host) => Fix::Hosted(assignment.to_owned(), host.place),
            None => Fix::System(format!("ALTER SYSTEM SET {assignment};")),
        };
        Self { what, fix }
    }
}

/// Reports all faults in one error, so that an administrator is asked only once.
pub(super) fn require(faults: Vec<Fault>) -> Result<()> {
    if faults.is_empty() {
        return Ok(());
    }
    let (mut statements, mut assignments, mut place) = (Vec::new(), Vec::new(), None);
    for fault in &faults {
        match &fault.fix {
            Fix::Sql(sql) | Fix::System(sql) => statements.push(sql.clone()),
            Fix::Hosted(assignment, at) => {
                assignments.push(assignment.as_str());
                place = Some(at);
            }
        }
    }
    let needs_restart = faults.iter().any(|fault| !matches!(fault.fix, Fix::Sql(_)));
    let steps = [
        place.map(|place| format!("set {} in {place}", assignments.join(", "))),
        needs_restart.then(|| "then restart the server".to_owned()),
    ];
    let steps: Vec<String> = steps.into_iter().flatten().collect();
    let remedy = if statements.is_empty() {
        format!("Have an administrator {}.", steps.join(" and ")).into()
    } else {
        let rest: String = steps.iter().map(|step| format!(" and {step}")).collect();
        Remedy::sql("Have an administrator run", statements).then(&(rest + "."))
    };
    let what: Vec<&str> = faults.iter().map(|fault| fault.what.as_str()).collect();
    Err(Error::new(ErrorCode::NotSetUp, what.join(" "), remedy))
}
