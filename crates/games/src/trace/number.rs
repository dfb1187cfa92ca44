//! Reads a cell as a number, in the forms that spreadsheets write.

use super::reading::Decimal;
use super::units::Unit;

/// A number in a file whose cells are split by `separator`. The error completes "`CELL` ...".
pub fn parse(
    cell: &str,
    separator: u8,
    unit: Unit,
    decimal: Option<Decimal>,
) -> Result<f64, &'static str> {
    let is_grouping = |c: char| matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’' | '_');
    let marks: Vec<char> = cell
        .chars()
        .filter(|&c| matches!(c, '.' | ',') || is_grouping(c))
        .collect();
    let groups_by = |mark: char, digits: &str| {
        let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        groups
            .next()
            .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    let plain = match marks[..] {
        [] => cell.to_owned(),
        [mark @ ('.' | ',')] if groups_by(mark, cell) => cell.replace(
            mark,
            if is_decimal(mark, separator, unit, decimal)? {
                "."
            } else {
                ""
            },
        ),
        [mark @ ('.' | ',')] => cell.replace(mark, "."),
        [first, .., last @ ('.' | ',')] if first != last => match cell.rsplit_once(last) {
            Some((whole, fraction)) if groups_by(first, whole) => {
                format!("{}.{fraction}", whole.replace(first, ""))
            }
            _ => return Err(NO_NUMBER),
        },
        [mark, ..] if groups_by(mark, cell) => cell.replace(mark, ""),
        _ => return Err(NO_NUMBER),
    };
    plain
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or(NO_NUMBER)
}

/// The decimal mark that a cell shows beyond doubt, as `0.125`, `12,5` and `1016.667` do.
pub fn shown_decimal(cell: &str) -> Option<Decimal> {
    let (whole, fraction) = cell.split_once(['.', ','])?;
    let is_plain = [whole, fraction]
        .iter()
        .all(|part| part.parse::<u64>().is_ok());
    (is_plain && (fraction.len() != 3 || whole.len() > 3 || whole == "0")).then(|| {
        if cell.contains('.') {
            Decimal::Point
        } else {
            Decimal::Comma
        }
    })
}

/// `1,234` and `1.234` are a thousand and more in one country and a fraction in the next.
fn is_decimal(
    mark: char,
    separator: u8,
    unit: Unit,
    given: Option<Decimal>,
) -> Result<bool, &'static str> {
    const AMBIGUOUS: &str = "is ambiguous: give --decimal point or --decimal comma";
    match (given, unit, mark, separator) {
        (Some(given), ..) => Ok((given == Decimal::Point) == (mark == '.')),
        (None, Unit::Frames, ',', b',') => Ok(false),
        (None, Unit::Frames, ..) => Err(
            "is ambiguous: give --fps if it is seconds, or else --decimal point or --decimal comma",
        ),
        (None, _, '.', b',') => Ok(true),
        // Thousands of these small units are as likely as fractions.
        (None, Unit::Ms | Unit::Us | Unit::Ns, ..) | (None, _, _, b',') => Err(AMBIGUOUS),
        (None, ..) => Ok(true),
    }
}

const NO_NUMBER: &str = "is not a number";
