use headwater_engine::{CollectionRules, Finding, LabelCount, OperationResult, Term, wording::count};
use serde_json::Value;

use super::{one_line, table};

pub(crate) fn result(result: &OperationResult) -> String {
    let row = |finding: &Finding| {
        let value = match &finding.value {
            Value::Null => "(not stated)".into(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let doubt = (finding.supported == Some(false)).then(|| "UNSUPPORTED".to_owned());
        let place =
            [doubt, finding.locator.as_ref().map(ToString::to_string), finding.citation.map(|one| one.to_string())];
        [finding.field.clone(), value, place.into_iter().flatten().collect::<Vec<_>>().join(" · ")]
    };
    let misfit = result.misfit.as_ref().map(|why| format!("It does not fit the schema: {}.\n", one_line(why)));
    let findings = table(["FIELD", "VALUE", "CITATION"], result.findings.iter().map(row));
    format!("{}\n{findings}{}", one_line(&result.source), misfit.unwrap_or_default())
}

pub(crate) fn results(all: &[OperationResult]) -> String {
    if all.is_empty() {
        return "No document of this collection has such a result yet.".into();
    }
    all.iter().map(result).collect::<Vec<_>>().join("\n")
}

pub(crate) fn labels(all: &[LabelCount]) -> String {
    if all.is_empty() {
        return "No document has a label yet. Give one with `headwater classify SOURCE`.".into();
    }
    table(["DOCUMENTS", "LABEL"], all.iter().map(|one| [one.documents.to_string(), one.label.clone()]))
}

pub(crate) fn rules(CollectionRules { collection, rules, pending }: &CollectionRules) -> String {
    let terms = |terms: &[Term]| -> String {
        let line = |term: &Term| format!("\n  {}  {}", term.name, one_line(&term.description)).trim_end().to_owned();
        if terms.is_empty() { " the model’s own".into() } else { terms.iter().map(line).collect() }
    };
    let automatic: Vec<&str> = rules.automatic.iter().map(|one| one.name()).collect();
    format!(
        "Collection: {collection}\nLabels:{}\nSections:{}\nSchema: {}\nOn each new version: {}\nWaiting for a sync: {}",
        terms(&rules.labels),
        terms(&rules.sections),
        rules.schema.as_deref().map_or("none", str::trim),
        if automatic.is_empty() { "nothing".into() } else { automatic.join(", ") },
        count(*pending, "operation"),
    )
}
