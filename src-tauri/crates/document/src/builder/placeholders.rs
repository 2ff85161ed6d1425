//! Recognises what programs write into a file's properties when its author gave nothing.

/// The names of default accounts, and of programs that sign as the author.
const ACCOUNTS: &str = "admin administrator administrateur administrador user usuario utente utilisateur benutzer \
    gebruiker пользователь ユーザー 用户 사용자 owner unknown anonymous author autor default pc windows microsoft ms office \
    python docx pptx openpyxl apache poi de di van";

/// What programs call a new file, slide or sheet, with or without a count after it.
const STOCK_TITLES: &str = "untitled|untitled document|untitled presentation|untitled spreadsheet|untitled page|\
    no title|no slide title|title|document title|presentation title|anonymous|unknown|unspecified|none|null|\
    document|doc|new document|word document|microsoft word document|new microsoft word document|new page|\
    presentation|powerpoint presentation|slide|sheet|workbook|\
    unbenannt|unbenanntes dokument|ohne titel|kein folientitel|titel|dokument|präsentation|powerpoint-präsentation|\
    folie|mappe|tabelle|sans titre|sans nom|document sans titre|titre|présentation|présentation powerpoint|\
    diapositive|classeur|feuil|sin título|documento sin título|título|documento|presentación|\
    presentación de powerpoint|diapositiva|hoja|senza titolo|presentazione|presentazione di powerpoint|\
    presentazione standard di powerpoint|foglio|sem título|apresentação|apresentação do powerpoint|diapositivo|\
    planilha|naamloos|presentatie|powerpoint-presentatie|dia|blad|powerpoint-presentation|bez tytułu|slajd|\
    prezentacja programu powerpoint|snímek|prezentace aplikace powerpoint|powerpoint sunusu|slayt|без названия|\
    без имени|документ|презентация|презентация powerpoint|слайд|лист|無題|新規文書|文書|スライド|プレゼンテーション|\
    powerpoint プレゼンテーション|无标题|未命名|文档|幻灯片|演示文稿|powerpoint 演示文稿|投影片|powerpoint 簡報|제목 없음|문서|\
    슬라이드|powerpoint 프레젠테이션";
/// A longer number after a stock title is a year or a reference, which an author typed.
const COUNT_DIGITS: usize = 3;
/// A printer driver names its job after the program and the file.
const PRINT_JOBS: [&str; 4] =
    ["microsoft word - ", "microsoft powerpoint - ", "microsoft excel - ", "microsoft visio - "];
/// The endings of the files that documents are made from. Any ending would also match `Node.js` and `example.com`.
const EXTENSIONS: &str = "doc docx docm dot dotx rtf odt ods odp wpd pages txt ppt pptx pps ppsx pot potx xls xlsx xlsm \
    csv pdf ps eps dvi tex indd qxd qxp pmd p65 cdr ai psd pub vsd vsdx dwg fm htm html xhtml tif tiff jpg jpeg png tmp";

/// Whether a title says nothing about its document.
pub(super) fn is_title(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = title.trim_matches(|c: char| !c.is_alphanumeric());
    let uncounted = words.trim_end_matches(char::is_numeric);
    let name = uncounted.trim_end_matches([' ', '-', '_', '(']);
    words.is_empty()
        || PRINT_JOBS.iter().any(|job| title.starts_with(job))
        || (words.len() - uncounted.len() <= COUNT_DIGITS && STOCK_TITLES.split('|').any(|stock| stock == name))
}

pub(super) fn is_file_name(title: &str) -> bool {
    title.rsplit_once('.').is_some_and(|(name, end)| {
        !name.ends_with(' ') && EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(end))
    })
}

/// Chooses what stands for a title that was `refused`. A heading with the same words shows that the author meant
/// them, and a file's name is better than nothing.
pub(super) fn title_instead(refused: String, first_heading: Option<String>) -> Option<String> {
    let heading = first_heading.filter(|heading| *heading == refused || !is_title(heading));
    heading.or_else(|| (!is_title(&refused)).then_some(refused))
}

pub(super) fn is_author(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    name != "microsoft" && words.all(|word| ACCOUNTS.split(' ').any(|account| account == word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Builder;

    fn title(stated: &str, heading: &str) -> Option<String> {
        let mut out = Builder::new();
        out.title(stated);
        out.heading(1, heading);
        out.paragraph("Oil them.");
        let content = out.finish();
        assert_eq!(content.layout.section_at(0).unwrap_or_default(), heading);
        content.title
    }

    #[test]
    fn a_placeholder_title_gives_way_to_the_first_heading() {
        for stated in ["Folie 1", "______", "(anonymous)", "新規文書2", "Document1", "Microsoft Word - x", "a_v2.DOCX"]
        {
            assert_eq!(title(stated, "Seals").as_deref(), Some("Seals"), "{stated}");
        }
        assert_eq!(title("Untitled", "Sheet1"), None);
    }

    #[test]
    fn a_title_that_an_author_meant_stays() {
        for stated in ["1984", "Node.js", "Slide rules", "Presentation 2024", "Microsoft Word"] {
            assert_eq!(title(stated, "Seals").as_deref(), Some(stated));
        }
        assert_eq!(title("Document", "Document").as_deref(), Some("Document"));
        assert_eq!(title("scan.pdf", "").as_deref(), Some("scan.pdf"));
    }

    #[test]
    fn a_default_account_is_no_author() {
        assert!(
            ["", "Microsoft Office User", "(anonymous)", "office-2007", "Usuario de Windows"]
                .into_iter()
                .all(is_author)
        );
        assert!(!["Ann User", "Office of Works", "Microsoft"].into_iter().any(is_author));
    }
}
