use super::*;

#[test]
fn lists_count_as_their_attributes_say() {
    assert_eq!(read("<ol type=a start=2><li>x<ol type=I><li value=4>y<li>z</ol></ol>").text, "b. x\n  IV. y\n  V. z");
    assert_eq!(read("<ol reversed style='list-style-type: lower-roman'><li>x<li>y</ol>").text, "ii. x\ni. y");
    assert_eq!(read("<ol type=a start=-1><li>x<li>y<li>z</ol>").text, "-1. x\n0. y\na. z");
}

#[test]
fn words_typed_markers_make_a_list() {
    let content = read(
        "<p><span>·<span style='font:7.0pt \"Times\"'>&nbsp; </span></span>Drain it\
         <p style='mso-list:l0 level2 lfo1'><![if !supportLists]><span style='mso-list:Ignore'>a)<span>&nbsp;</span>\
         </span><![endif]>slowly<p>o is a letter",
    );
    assert_eq!(content.text, "- Drain it\n  a) slowly\n\no is a letter");
}

#[test]
fn a_formula_keeps_its_structure() {
    let content = read(
        "<math><mfrac><mrow><mi>a</mi> <mo>+</mo> <mn>1</mn></mrow><mn>2</mn></mfrac><mo>=</mo>\
         <msup><mi>x</mi><mn>2</mn></msup><mi>y</mi><mo>-</mo><msqrt><mn>3</mn></msqrt></math>",
    );
    assert_eq!(content.text, "(a+1)/2=x^2 y-√(3)");
}

#[test]
fn a_formulas_tex_source_is_given_once() {
    let content = read(
        "So <span style=display:none><math><semantics><mi>π</mi><annotation encoding=application/x-tex>\\pi\
         </annotation></semantics></math></span> and <script type=math/tex>e</script>",
    );
    assert_eq!(content.text, "So $\\pi$ and $e$");
}

#[test]
fn an_anchor_gives_the_fragment_only_where_no_id_does() {
    let content = read(
        "<h2><a name=in></a>A</h2><a name=before></a>\n<div><h2>B</h2></div><p><a name=far></a>c<h2>D</h2>\
         <div id=outer><h2><span id=inner>E",
    );
    let fragments: Vec<_> = (0..5).map(|n| content.layout.locator_at(n).map(|at| at.value.as_str())).collect();
    assert_eq!(fragments, [Some("in"), Some("before"), Some("before"), None, Some("outer")]);
}

#[test]
fn folded_answers_are_read_with_their_questions() {
    let content = read("<h3><button>When?</button></h3><button aria-expanded=false>Why?</button><div hidden>Heat.");
    assert_eq!(content.text, "### When?\n\nWhy?\n\nHeat.");
}

#[test]
fn text_for_readers_without_scripts_is_read_unless_it_is_a_notice() {
    let page = |text: &str| format!("<body><script src=a.js></script><noscript><p>{text}</noscript>");
    assert!(read(&page(&PROSE.repeat(6))).text.starts_with(PROSE));
    assert_eq!(convert(page("Turn scripts on.").as_bytes(), None).unwrap_err().code, Code::Empty);
}
