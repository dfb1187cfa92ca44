//! Reads a cell as a number, in the forms that spreadsheets write.

/// A number in a file whose cells are split by `separator`. The error completes "`CELL` ...".
///
/// `1,234` and `1.234` are a thousand and more in one country and a fraction in the next. In a
/// column of seconds the fraction is taken. In one that `is_whole`, as frames and
/// milliseconds are, only a file split by commas
/// shows which is meant.
pub fn parse(cell: &str, separator: u8, is_whole: bool) -> Result<f64, &'static str> {
    let is_grouping = |c: char| matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’' | '_');
    let marks: Vec<char> =
        cell.chars().filter(|&c| matches!(c, '.' | ',') || is_grouping(c)).collect();
    let groups_by = |mark: char, digits: &str| {
        let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    let plain = match marks[..] {
        [] => cell.to_owned(),
        [mark @ ('.' | ',')] if groups_by(mark, cell) => {
            match (is_whole, mark == ',' && separator == b',') {
                (true, true) => cell.replace(mark, ""),
                (false, false) => cell.replace(mark, "."),
                (true, false) => {
                    return Err(
                        "is ambiguous: write it with no thousands separator, or give --fps if it is seconds",
                    );
                }
                (false, true) => {
                    return Err(
                        "is ambiguous: write seconds with a decimal point and no thousands separator",
                    );
                }
            }
        }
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
    plain.parse().ok().filter(|value: &f64| value.is_finite()).ok_or(NO_NUMBER)
}

const NO_NUMBER: &str = "is not a number";
