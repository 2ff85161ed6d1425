//! The allowlist of constructs. The visitor reaches every query, table and expression, however deep.

use std::{fmt::Display, ops::ControlFlow};

use sqlparser::ast::{
    AccessExpr, BinaryOperator, Expr, Ident, InTarget, ObjectName, ObjectNamePart, Query, Select, SetExpr, TableFactor,
    Value, ValueWithSpan, Visitor,
};

use super::{functions::gives_table, is_pure};
use crate::DatabaseKind;

const LONGEST_QUOTE: usize = 60;
/// Names that the parser takes for tables and PostgreSQL for calls. Their row is a plain value, so `alias.f` could call
/// any `f`.
const BARE_CALLS: &str = "current_catalog current_date current_role current_schema current_time current_timestamp
    current_user localtime localtimestamp session_user system_user user";

/// A `Break` describes the construct that is refused.
type Step = ControlFlow<String>;
const ALLOWED: Step = ControlFlow::Continue(());

pub(super) struct Walk {
    pub(super) kind: DatabaseKind,
    pub(super) calls: Vec<String>,
    pub(super) fields: Vec<String>,
    pub(super) has_table_function: bool,
}

fn refuse(what: &str, which: impl Display) -> Step {
    ControlFlow::Break(format!("{what} “{}”", which.to_string().trim().chars().take(LONGEST_QUOTE).collect::<String>()))
}

impl Visitor for Walk {
    type Break = String;

    fn pre_visit_query(&mut self, query: &Query) -> Step {
        if let Some(lock) = query.locks.first() {
            return refuse("the lock", lock);
        }
        let is_standard = query.for_clause.is_none()
            && query.settings.is_none()
            && query.format_clause.is_none()
            && query.pipe_operators.is_empty();
        if is_standard { body(&query.body) } else { refuse("a clause of", query) }
    }

    fn pre_visit_select(&mut self, select: &Select) -> Step {
        if select.into.is_some() {
            return ControlFlow::Break("SELECT INTO".into());
        }
        let is_standard = select.top.is_none()
            && select.prewhere.is_none()
            && select.qualify.is_none()
            && select.lateral_views.is_empty()
            && select.connect_by.is_empty()
            && select.cluster_by.is_empty()
            && select.distribute_by.is_empty()
            && select.sort_by.is_empty();
        if is_standard { ALLOWED } else { refuse("a clause of", select) }
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> Step {
        match table {
            TableFactor::Table { name, args: None, sample: None, version: None, with_hints, .. }
                if with_hints.is_empty() =>
            {
                self.relation(name)
            }
            TableFactor::Derived { sample: None, .. } | TableFactor::NestedJoin { .. } => ALLOWED,
            TableFactor::Table { name, args: Some(_), sample: None, version: None, .. }
            | TableFactor::Function { name, .. } => self.table_function(name),
            TableFactor::UNNEST { .. } => self.table_function(&vec![Ident::new("unnest")].into()),
            _ => refuse("reading from", table),
        }
    }

    fn pre_visit_value(&mut self, value: &ValueWithSpan) -> Step {
        match &value.value {
            Value::Placeholder(name) if !name.starts_with(['?', '$']) => refuse("the undeclared parameter", name),
            _ => ALLOWED,
        }
    }

    fn pre_visit_expr(&mut self, expr: &Expr) -> Step {
        match expr {
            Expr::Function(function) => self.call(&function.name),
            // The parser takes these for syntax, but PostgreSQL for calls that a user can overload.
            Expr::Ceil { .. } => self.note_call("ceil"),
            Expr::Floor { .. } => self.note_call("floor"),
            Expr::Overlay { .. } => self.note_call("overlay"),
            Expr::Substring { shorthand, .. } => self.note_call(if *shorthand { "substr" } else { "substring" }),
            Expr::CompoundIdentifier(parts) => {
                self.fields.extend(parts.last().map(folded));
                ALLOWED
            }
            Expr::CompoundFieldAccess { root, access_chain } => self.access(expr, root, access_chain),
            Expr::BinaryOp { op, .. } | Expr::AnyOp { compare_op: op, .. } | Expr::AllOp { compare_op: op, .. } => {
                match op {
                    BinaryOperator::Custom(_) | BinaryOperator::PGCustomBinaryOperator(_) => refuse("the operator", op),
                    _ => ALLOWED,
                }
            }
            Expr::In { target: InTarget::List(_) | InTarget::Subquery(_), .. }
            | Expr::Identifier(_)
            | Expr::Value(_)
            | Expr::TypedString(_)
            | Expr::Interval(_)
            | Expr::Array(_)
            | Expr::Tuple(_)
            | Expr::Nested(_)
            | Expr::UnaryOp { .. }
            | Expr::IsFalse(_)
            | Expr::IsNotFalse(_)
            | Expr::IsTrue(_)
            | Expr::IsNotTrue(_)
            | Expr::IsNull(_)
            | Expr::IsNotNull(_)
            | Expr::IsUnknown(_)
            | Expr::IsNotUnknown(_)
            | Expr::IsDistinctFrom(..)
            | Expr::IsNotDistinctFrom(..)
            | Expr::IsJson { .. }
            | Expr::Between { .. }
            | Expr::Like { .. }
            | Expr::ILike { .. }
            | Expr::SimilarTo { .. }
            | Expr::Case { .. }
            | Expr::Cast { .. }
            | Expr::Collate { .. }
            | Expr::AtTimeZone { .. }
            | Expr::Extract { .. }
            | Expr::Position { .. }
            | Expr::Trim { .. }
            | Expr::Exists { .. }
            | Expr::Subquery(_)
            | Expr::GroupingSets(_)
            | Expr::Cube(_)
            | Expr::Rollup(_)
            | Expr::Wildcard(_)
            | Expr::QualifiedWildcard(..) => ALLOWED,
            _ => refuse("the expression", expr),
        }
    }
}

impl Walk {
    fn relation(&self, name: &ObjectName) -> Step {
        let last = name.0.last().and_then(ObjectNamePart::as_ident).map(|last| last.value.to_lowercase());
        let is_pragma = last.is_some_and(|last| last.starts_with("pragma_"));
        let is_call = BARE_CALLS.split_whitespace().any(|call| call.eq_ignore_ascii_case(&name.to_string()));
        match self.kind {
            DatabaseKind::Sqlite if is_pragma => refuse("the pragma", name),
            DatabaseKind::Postgresql if is_call => refuse("the table function", name),
            _ => ALLOWED,
        }
    }

    fn table_function(&mut self, name: &ObjectName) -> Step {
        match &name.0[..] {
            [ObjectNamePart::Identifier(only)] if gives_table(self.kind, &only.value) => {
                self.calls.push(folded(only));
                self.has_table_function = true;
                ALLOWED
            }
            _ => refuse("the table function", name),
        }
    }

    fn call(&mut self, name: &ObjectName) -> Step {
        match &name.0[..] {
            [ObjectNamePart::Identifier(only)] if only.quote_style.is_none() && is_pure(self.kind, &only.value) => {
                self.note_call(&folded(only))
            }
            _ => refuse("the function", name),
        }
    }

    fn note_call(&mut self, name: &str) -> Step {
        self.calls.push(name.into());
        ALLOWED
    }

    /// `t.tags[1]` is a column. In `(1).pg_sleep` and `tags[1].pg_sleep`, the name after the dot is a call.
    fn access(&mut self, whole: &Expr, root: &Expr, chain: &[AccessExpr]) -> Step {
        let mut is_name = matches!(root, Expr::Identifier(_));
        for link in chain {
            match link {
                AccessExpr::Subscript(_) => is_name = false,
                AccessExpr::Dot(Expr::Identifier(field)) if is_name => self.fields.push(folded(field)),
                AccessExpr::Dot(_) => return refuse("the field or function in", whole),
            }
        }
        ALLOWED
    }
}

/// Checks the parts of a set expression, for which the visitor has no hook.
fn body(whole: &SetExpr) -> Step {
    let mut parts = vec![whole];
    while let Some(part) = parts.pop() {
        match part {
            SetExpr::Select(_) | SetExpr::Query(_) | SetExpr::Values(_) => {}
            SetExpr::SetOperation { left, right, .. } => parts.extend([&**left, &**right]),
            _ => return refuse("the statement", part),
        }
    }
    ALLOWED
}

/// Folds a name's case as PostgreSQL does when it looks the name up.
fn folded(name: &Ident) -> String {
    if name.quote_style.is_some() { name.value.clone() } else { name.value.to_ascii_lowercase() }
}
