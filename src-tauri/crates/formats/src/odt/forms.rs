//! Reads the text that a form's controls and fields show.

use std::collections::HashMap;

use super::owned;
use crate::{ooxml::symbols::check_box, xml::Element};

pub(crate) fn controls(body: Element<'_>) -> HashMap<String, String> {
    let controls = body.all("forms").flat_map(Element::descendants);
    controls.filter_map(|control| Some((owned(control, "id")?, shown(control)?))).collect()
}

fn shown(control: Element<'_>) -> Option<String> {
    let is_selected = |element: Element<'_>| element.attribute_is("current-selected", "true");
    match control.name() {
        "checkbox" | "radio" => {
            let ticked = control.attribute_is("current-state", "checked") || is_selected(control);
            Some(format!("{} {} ", check_box(ticked), control.attribute("label").unwrap_or_default()))
        }
        "listbox" => owned(control.all("option").find(|&option| is_selected(option))?, "label"),
        "fixed-text" => owned(control, "label"),
        "password" => None,
        _ => owned(control, "current-value"),
    }
}

/// Reads a check box or a list that came from Word, and has no text of its own.
pub(super) fn field(field: Element<'_>) -> Option<String> {
    let values = |name: &'static str| {
        let params = field.all("param").filter(move |param| param.attribute_is("name", name));
        params.filter_map(|param| owned(param, "value"))
    };
    match field.attribute("type")?.rsplit('.').next()? {
        "FORMCHECKBOX" => Some(check_box(values("Checkbox_Checked").any(|value| value == "true")).into()),
        "FORMDROPDOWN" => values("Dropdown_ListEntry").nth(values("Dropdown_Selected").next()?.parse().ok()?),
        _ => None,
    }
}
