use headwater_document::{Builder, LocatorKind};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn chunked(write: impl FnOnce(&mut Builder)) -> (Content, Vec<Chunk>) {
    let mut builder = Builder::new();
    write(&mut builder);
    let content = builder.finish();
    let chunks = chunks(&content.text, &content.layout, DEFAULT_BYTES);
    (content, chunks)
}

fn texts(write: impl FnOnce(&mut Builder)) -> Vec<String> {
    let (content, chunks) = chunked(write);
    chunks.into_iter().map(|chunk| content.text[chunk.span].to_owned()).collect()
}

#[test]
fn a_chunk_ends_with_its_section_or_its_page() {
    let page = |number| Some(Locator::new(LocatorKind::Page, number));
    let (content, chunks) = chunked(|b| {
        b.locate(page(1));
        b.heading(1, "Pumps");
        b.paragraph("Prime it.");
        b.locate(page(2));
        b.paragraph("Start it.");
        b.heading(2, "Seals");
        b.paragraph("Oil them.");
    });
    let found: Vec<_> = chunks
        .iter()
        .map(|c| (&content.text[c.span.clone()], c.section.as_deref().unwrap(), c.locator.clone()))
        .collect();
    let expected = [
        ("# Pumps\n\nPrime it.", "Pumps", page(1)),
        ("Start it.", "Pumps", page(2)),
        ("## Seals\n\nOil them.", "Pumps > Seals", page(2)),
    ];
    assert_eq!(found, expected);
}

#[test]
fn no_chunk_is_only_a_heading() {
    let (content, chunks) = chunked(|b| {
        b.locate(Some(Locator::new(LocatorKind::Page, 1)));
        b.heading(1, "Pumps");
        b.heading(2, "Seals");
        b.locate(Some(Locator::new(LocatorKind::Page, 2)));
        b.paragraph("Oil them.");
        b.heading(2, "Notes");
    });
    let [Chunk { span, section, locator, .. }] = &chunks[..] else { panic!("{chunks:?}") };
    assert_eq!((span, section.as_deref()), (&(0..content.text.len()), Some("Pumps > Seals")));
    assert_eq!(locator, &Some(Locator::new(LocatorKind::Page, 2)));
}

#[test]
fn a_term_stays_with_its_definition() {
    let definition = "It means a thing. ".repeat(55);
    let texts = texts(|b| {
        for number in 0..6 {
            b.paragraph(&format!("Term {number}"));
            b.paragraph(&definition);
        }
    });
    assert!(texts.len() > 2 && texts.iter().all(|text| text.starts_with("Term") && text.ends_with('.')), "{texts:?}");
}

#[test]
fn the_titles_above_a_sheets_table_stay_with_it() {
    let range = |value: &str| Some(Locator { kind: LocatorKind::Sheet, value: value.into() });
    let (_, chunks) = chunked(|b| {
        for (cells, title) in [("A1", "Sales by zone."), ("A2", "In millions\n2022")] {
            b.locate(range(cells));
            b.paragraph(title);
        }
        b.locate(range("A3:B4"));
        b.table(&[vec!["Zone".to_owned(), "Sales".into()], vec!["North".into(), "9".into()]]);
    });
    assert_eq!(chunks.into_iter().map(|chunk| chunk.locator).collect::<Vec<_>>(), [range("A3:B4")]);
}

#[test]
fn each_piece_of_a_table_holds_its_header_or_has_it_as_context() {
    let rows: Vec<_> = (0..400).map(|n| vec![format!("Bolt {n}"), "9 Nm".into()]).collect();
    let (content, chunks) = chunked(|b| b.table(&rows));
    let contexts: Vec<_> = chunks.iter().map(|chunk| chunk.context(&content.text).unwrap()).collect();
    assert!(contexts.len() > 2 && contexts[0].is_none());
    assert!(contexts[1..].iter().all(|context| *context == Some("| Bolt 0 | 9 Nm |")), "{contexts:?}");
}

#[test]
fn a_paragraph_that_fits_a_chunk_is_not_cut() {
    let paragraph = "word ".repeat(300) + "end";
    assert_eq!(texts(|b| (0..2).for_each(|_| b.paragraph(&paragraph))), [paragraph.as_str(); 2]);
}

#[test]
fn an_oversized_paragraph_is_cut_after_sentences() {
    for sentence in ["The pump must be primed first. ", "ポンプは始動前に呼び水をする。"] {
        let texts = texts(|b| b.paragraph(&sentence.repeat(200)));
        assert!(texts.len() > 2);
        assert!(texts.iter().all(|text| text.starts_with(sentence) && text.ends_with(sentence.trim_end())));
    }
}

#[test]
fn a_table_row_is_never_cut_however_long() {
    let long = "A sentence. ".repeat(400);
    let rows: Vec<_> =
        (0..300).map(|n| vec![n.to_string(), if n == 7 { long.clone() } else { "9 Nm".into() }]).collect();
    let texts = texts(|b| b.table(&rows));
    assert!(texts.len() > 2);
    assert!(texts.iter().flat_map(|text| text.lines()).all(|row| row.matches('|').count() == 3));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn chunks_cover_the_text_once_and_keep_to_their_size(
        blocks in prop::collection::vec((0..3u8, "[aé水. \n]{1,12}", 1..600usize), 1..8)
    ) {
        let (content, chunks) = chunked(|b| {
            for (kind, unit, times) in &blocks {
                match kind {
                    0 => b.heading(1, unit),
                    1 => b.code("", &unit.repeat(*times)),
                    _ => b.paragraph(&unit.repeat(*times)),
                }
            }
        });
        let mut covered = 0;
        for Chunk { span, .. } in chunks {
            prop_assert!(!span.is_empty() && content.text[span.clone()].split("\n\n#").next().unwrap().len() <= DEFAULT_BYTES);
            prop_assert!(content.text[covered..span.start].trim().is_empty());
            covered = span.end;
        }
        prop_assert_eq!(covered, content.text.len());
    }
}
