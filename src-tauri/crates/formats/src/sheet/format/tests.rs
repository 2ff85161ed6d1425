use proptest::{prelude::*, test_runner::RngSeed};

use super::{NumberFormat, iso_date};

fn check(cases: &[(&str, f64, &str)]) {
    for &(code, number, expected) in cases {
        assert_eq!(NumberFormat::parse(code).show(number, false), expected, "{number} as {code}");
    }
}

#[test]
fn the_noise_of_binary_fractions_is_dropped() {
    check(&[
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 100.1 - 100.0, "0.1"),
        ("0%", 0.07, "7%"),
        ("0.00", 0.3 - 0.1 - 0.2, "0.00"),
        ("General", 1234567890123456.0, "1234567890123456"),
        ("0.00E+00", 6.02e23, "6.02E23"),
    ]);
}

#[test]
fn a_typed_number_keeps_its_digits_and_an_endless_fraction_is_rounded() {
    check(&[
        ("0", 1234.567, "1234.567"),
        ("0.0%", 0.12345, "12.345%"),
        ("#,##0", 123456789012.34, "123456789012.34"),
        ("0.00", 123456789000.25, "123456789000.25"),
        ("0.00", 200.0 / 3.0, "66.67"),
        ("0", 1.0 / 3.0, "0.333"),
        ("General", 1.0 / 3.0, "0.333333333333333"),
    ]);
}

#[test]
fn currencies_units_and_signs_are_kept() {
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    check(&[
        (accounting, 1234.5, "$1234.50"),
        (accounting, -3.0, "-$3.00"),
        (accounting, 0.0, "$0.00"),
        (r"#,##0.00\ [$€-407]", 9.9, "9.90 €"),
        ("0;[Red]0", -4.0, "-4"),
        (r#"0.0" days""#, 2.0, "2.0 days"),
        (r#"0"%""#, 5.0, "5%"),
        (r#"[>=1000000]0.0,,"M";[>=1000]0.0,"k";0"#, 2500.0, "2.5k"),
        ("# ?/8", 1.125, "1.125"),
        (r#""Yes";;"No""#, 0.0, "No"),
        (";;;", 7.0, "7"),
    ]);
}

#[test]
fn leading_zeros_and_masks_are_kept() {
    let phone = r"[<=9999999]###\-####;\(###\)\ ###\-####";
    check(&[
        ("00000", 501.0, "00501"),
        ("000-00-0000", 12345678.0, "012-34-5678"),
        (phone, 5550123.0, "555-0123"),
        (phone, 2025550123.0, "(202) 555-0123"),
        ("#.00", 0.5, "0.50"),
    ]);
}

#[test]
fn dates_times_and_durations_are_iso() {
    check(&[
        ("d-mmm-yy", 45352.0, "2024-03-01"),
        ("[$-F800]dddd, mmmm dd, yyyy", 59.0, "1900-02-28"),
        ("m/d/yy h:mm", 45_352.999_999_99, "2024-03-02"),
        ("m/d/yy h:mm", 45_352.520_833_333, "2024-03-01 12:30:00"),
        ("h:mm AM/PM", 0.75, "18:00:00"),
        ("mm:ss.00", 61.25 / 86400.0, "00:01:01.250"),
        ("[h]:mm", 1.510_416_666_7, "PT36H15M"),
        ("h:mm", -0.0625, "-PT1H30M"),
        ("yyyy-mm-dd", 20240301.0, "20240301"),
        ("yyyy-mm-dd", -5.0, "-5"),
    ]);
    assert_eq!(NumberFormat::parse("yyyy").show(43890.0, true), "2024-03-01");
    assert_eq!(iso_date("1850-03-01T12:29:59.9999", false), "1850-03-01 12:30:00");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_code_shows_any_number(code in r#"[0#?.,%/ymdhsE;\[\]<=$"\\_*@ é1-]{0,20}"#, number in prop::num::f64::ANY) {
        prop_assert!(!NumberFormat::parse(&code).show(number, false).is_empty());
    }

    #[test]
    fn an_amount_in_cents_is_never_changed(cents in -99_999_999_999_999i64..99_999_999_999_999, code in "General|0|#,##0\\.000") {
        let amount = cents as f64 / 100.0;
        prop_assert_eq!(NumberFormat::parse(&code).show(amount, false).parse(), Ok(amount));
    }
}
