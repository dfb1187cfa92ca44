//! Numbers written for people.

/// A family of units, each a thousand times the one before.
#[derive(Clone, Copy)]
pub struct Units(&'static [&'static str]);

pub const TIME: Units = Units(&["ns", "µs", "ms", "s"]);
pub const MEMORY: Units = Units(&["B", "kB", "MB", "GB"]);
const COUNT: Units = Units(&["", "k", "M", "G"]);

impl Units {
    /// The unit that suits `value`, and how many base units it holds.
    fn for_value(self, value: f64) -> (&'static str, f64) {
        let step =
            (1..self.0.len()).take_while(|&step| value >= 0.9995 * 1000_f64.powi(step as i32));
        let step = step.last().unwrap_or(0);
        (self.0[step], 1000_f64.powi(step as i32))
    }

    /// The unit that suits the middle one of `values`, which then all share it.
    pub fn for_all(self, values: impl Iterator<Item = f64>) -> (&'static str, f64) {
        let mut values: Vec<f64> = values.filter(|&value| value > 0.0).collect();
        values.sort_by(f64::total_cmp);
        self.for_value(values.get(values.len() / 2).copied().unwrap_or(0.0))
    }

    pub fn write(self, value: f64, gap: &str) -> String {
        let (unit, factor) = self.for_value(value);
        format!("{}{gap}{unit}", number(value / factor))
    }
}

/// Three significant digits or the whole integer part, with trailing zeros: `0.400`, `12,345`.
pub fn digits(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.abs().to_string();
    }
    let decimals = (2.0 - (value.abs() * 1.0005).log10().floor()).clamp(0.0, 12.0) as usize;
    let mut text = format!("{value:.decimals$}");
    if decimals == 0 {
        let first = usize::from(value < 0.0);
        for comma in (first + 1..text.len()).rev().skip(2).step_by(3) {
            text.insert(comma, ',');
        }
    }
    text
}

/// As [`digits`], without trailing zeros: `0.4`, `12`.
pub fn number(value: f64) -> String {
    let text = digits(value);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// `2 µs`, with a space that does not break.
pub fn time(nanos: f64) -> String {
    TIME.write(nanos, "\u{a0}")
}

/// `10k`.
pub fn short(count: f64) -> String {
    COUNT.write(count, "")
}

/// As [`short`], but never rounded: `10k`, `2,048`.
pub fn exact(count: f64) -> String {
    let (_, factor) = COUNT.for_value(count);
    if count % factor == 0.0 {
        short(count)
    } else {
        number(count)
    }
}

/// `1.11×`.
pub fn times(ratio: f64) -> String {
    format!("{}×", factor(ratio))
}

/// `1.09–1.14`.
pub fn interval(low: f64, high: f64) -> String {
    format!("{}–{}", factor(low), factor(high))
}

pub fn factor(ratio: f64) -> String {
    // Below 1, two significant digits.
    match (1.0 - ratio.log10().floor()).min(12.0) as usize {
        decimals if 0.0 < ratio && ratio < 1.0 => format!("{ratio:.decimals$}"),
        _ => digits(ratio),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_values_are_not_rounded_to_zero() {
        assert_eq!(time(0.4), "0.4\u{a0}ns");
        assert_eq!(number(0.003_333), "0.00333");
        assert_eq!([number(0.0), factor(0.0)], ["0", "0"]);
        assert_eq!([10_000.0, 2048.0, 50.0].map(exact), ["10k", "2,048", "50"]);
    }

    #[test]
    fn units_change_without_losing_the_comparison() {
        assert_eq!(
            [time(990.0), time(999.7), time(1100.0)],
            ["990\u{a0}ns", "1\u{a0}µs", "1.1\u{a0}µs"]
        );
        assert_eq!(times(1100.0 / 990.0), "1.11×");
        assert_eq!(
            [short(10_000.0), number(1_234_567.0), number(100.0)],
            ["10k", "1,234,567", "100"]
        );
    }
}
