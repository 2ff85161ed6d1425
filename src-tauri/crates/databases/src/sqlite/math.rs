//! SQLite's math functions, which the bundled build leaves out.

use std::f64::consts::PI;

use rusqlite::{
    Connection, Result,
    functions::FunctionFlags,
    types::{Value, ValueRef},
};

type Function = fn(&[f64]) -> f64;

/// Each function's name, number of arguments and body.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, i32, Function)] = &[
    ("ceil", 1, |x| x[0].ceil()), ("ceiling", 1, |x| x[0].ceil()), ("floor", 1, |x| x[0].floor()), ("trunc", 1, |x| x[0].trunc()),
    ("sqrt", 1, |x| x[0].sqrt()), ("pow", 2, |x| x[0].powf(x[1])), ("power", 2, |x| x[0].powf(x[1])), ("mod", 2, |x| x[0] % x[1]),
    ("exp", 1, |x| x[0].exp()), ("ln", 1, |x| x[0].ln()), ("log", 1, |x| x[0].log10()), ("log", 2, |x| x[1].log(x[0])),
    ("log10", 1, |x| x[0].log10()), ("log2", 1, |x| x[0].log2()),
    ("pi", 0, |_| PI), ("degrees", 1, |x| x[0].to_degrees()), ("radians", 1, |x| x[0].to_radians()),
    ("sin", 1, |x| x[0].sin()), ("cos", 1, |x| x[0].cos()), ("tan", 1, |x| x[0].tan()),
    ("asin", 1, |x| x[0].asin()), ("acos", 1, |x| x[0].acos()), ("atan", 1, |x| x[0].atan()), ("atan2", 2, |x| x[0].atan2(x[1])),
    ("sinh", 1, |x| x[0].sinh()), ("cosh", 1, |x| x[0].cosh()), ("tanh", 1, |x| x[0].tanh()),
    ("asinh", 1, |x| x[0].asinh()), ("acosh", 1, |x| x[0].acosh()), ("atanh", 1, |x| x[0].atanh()),
];
/// These functions return an integer unchanged.
const ROUNDING: [&str; 4] = ["ceil", "ceiling", "floor", "trunc"];

/// As in SQLite's own functions, a non-numeric argument or an undefined result gives NULL.
pub(super) fn add(db: &Connection) -> Result<()> {
    // The functions are marked innocuous, so that a view or a generated column may use them.
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    FUNCTIONS.iter().try_for_each(|&(name, arguments, function)| {
        db.create_scalar_function(name, arguments, flags, move |call| {
            if let Some(whole) = ROUNDING.contains(&name).then(|| integer(call.get_raw(0))).flatten() {
                return Ok(Value::Integer(whole));
            }
            let numbers: Option<Vec<f64>> = (0..call.len()).map(|index| number(call.get_raw(index))).collect();
            Ok(numbers.map(|numbers| function(&numbers)).filter(|result| result.is_finite()).into())
        })
    })
}

fn integer(value: ValueRef<'_>) -> Option<i64> {
    value.as_i64().ok().or_else(|| value.as_str().ok()?.trim().parse().ok())
}

fn number(value: ValueRef<'_>) -> Option<f64> {
    match value {
        ValueRef::Integer(whole) => Some(whole as f64),
        ValueRef::Real(number) => Some(number),
        _ => value.as_str().ok()?.trim().parse().ok(),
    }
}
