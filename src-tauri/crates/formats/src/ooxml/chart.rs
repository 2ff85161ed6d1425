//! Reads a chart as its titles and a table of the values that it shows.

mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use values::Points;

use super::{File, Omission, blocks::Block, drawing, is_on};
use crate::xml::Element;

struct Series {
    name: String,
    categories: Points,
    values: Points,
}

pub(super) fn read(file: &mut File<'_>, part: Option<&str>) -> Option<Vec<Block>> {
    let xml = file.part(part, Omission::Damaged("charts"))?;
    let (space, chart) = (xml.root(), xml.root().child("chart")?);
    let from_1904 = space.child("date1904").is_some_and(is_on);
    let labels = chart.descendants().filter(|element| element.is("title") || element.is("dLbl"));
    let (titles, labels): (Vec<_>, Vec<_>) = labels.partition(|element| element.is("title"));
    let mut blocks: Vec<Block> = joined(titles, "\n").into_iter().collect();

    let series = match space.child("chartData") {
        Some(data) => newer_series(data, chart, from_1904),
        None => classic_series(chart, from_1904),
    };
    blocks.extend(series.chunk_by(|a, b| a.categories == b.categories).map(|shared| table(file, shared)));
    blocks.extend(joined(labels, "; "));
    if let Some(shapes) = space.child("userShapes") {
        let links = file.relationships(part?);
        let shapes = file.part(links.target(shapes, "id"), Omission::Damaged("charts"));
        blocks.extend(shapes.iter().flat_map(|shapes| drawing::shape_texts(shapes.root())));
    }
    Some(blocks)
}

/// Joins the typed text of titles or data labels. A label of fields alone only repeats the table.
fn joined(labels: Vec<Element<'_>>, separator: &str) -> Option<Block> {
    let typed = |label: &Element<'_>| label.is("title") || label.find("fld").is_none();
    let texts: Vec<String> = labels.into_iter().filter(typed).map(name).filter(|text| !text.is_empty()).collect();
    (!texts.is_empty()).then(|| Block::Paragraph(texts.join(separator)))
}

/// Returns the `tx` of a title, label or series: typed in, or taken from cells.
fn name(owner: Element<'_>) -> String {
    let Some(source) = owner.child("tx") else { return String::new() };
    source.child("rich").map(drawing::text).unwrap_or_else(|| {
        source.descendants().filter(|element| element.is("v")).map(Element::text).collect::<Vec<_>>().join(" ")
    })
}

fn classic_series(chart: Element<'_>, from_1904: bool) -> Vec<Series> {
    let plots = chart.child("plotArea").into_iter().flat_map(Element::children);
    let mut all = Vec::new();
    for series in plots.flat_map(|plot| plot.all("ser")) {
        let points = |names: &[&str]| {
            let source = names.iter().find_map(|name| series.child(name));
            source.map(|source| values::points(source, from_1904)).unwrap_or_default()
        };
        let (categories, values) = (points(&["cat", "xVal"]), points(&["val", "yVal"]));
        all.push(Series { name: name(series), categories, values });
        if series.child("bubbleSize").is_some() {
            let (categories, values) = (points(&["xVal"]), points(&["bubbleSize"]));
            all.push(Series { name: format!("{} (size)", name(series)), categories, values });
        }
    }
    all
}

/// Waterfalls, treemaps and the other kinds of Office 2016 keep their data apart from their series.
fn newer_series(data: Element<'_>, chart: Element<'_>, from_1904: bool) -> Vec<Series> {
    let series = chart.descendants().filter(|element| element.is("series"));
    let mut names: HashMap<u32, String> =
        series.filter_map(|series| Some((super::number(series, "dataId")?, name(series)))).collect();
    let sets = data.all("data").map(|set| {
        let points = |name: &str| set.child(name).map(|source| values::points(source, from_1904)).unwrap_or_default();
        let name = set.number("id").and_then(|id| names.remove(&id)).unwrap_or_default();
        Series { name, categories: points("strDim"), values: points("numDim") }
    });
    sets.collect()
}

fn table(file: &mut File<'_>, series: &[Series]) -> Block {
    let columns: Vec<&BTreeMap<u32, String>> =
        [&series[0].categories].into_iter().chain(series.iter().map(|one| &one.values)).collect();
    let indexes: BTreeSet<u32> = columns.iter().flat_map(|column| column.keys().copied()).collect();
    let corner = if series[0].categories.is_empty() { "" } else { "Category" };
    let names = series.iter().map(|one| if one.name.is_empty() { "Value" } else { &one.name });
    let mut rows: Vec<Vec<String>> = vec![[corner].into_iter().chain(names).map(str::to_owned).collect()];
    for index in indexes.iter().take_while(|_| file.count_generated(columns.len() * "  |".len())) {
        rows.push(columns.iter().map(|column| column.get(index).cloned().unwrap_or_default()).collect());
    }
    Block::Grid(rows)
}
