//! From values to pixels, and the ticks to write along the way.

/// Maps values onto the pixels from `start` to `end`.
pub struct Scale {
    low: f64,
    high: f64,
    is_log: bool,
    /// Pixels at the start that are set aside for 0, which a logarithm cannot place.
    zero_gap: f64,
    start: f64,
    end: f64,
}

impl Scale {
    /// A logarithmic scale that holds `values` with a little room to spare.
    pub fn log(values: impl Iterator<Item = f64> + Clone, start: f64, end: f64) -> Self {
        let positive = values.clone().filter(|&value| value > 0.0);
        let low = positive.clone().reduce(f64::min).unwrap_or(1.0);
        let high = positive.reduce(f64::max).unwrap_or(1.0);
        let spare = (high / low)
            .powf(0.05)
            .max(if high / low < 2.0 { 1.15 } else { 1.05 });
        let has_zero = values.into_iter().any(|value| value <= 0.0);
        let zero_gap = if has_zero {
            30_f64.copysign(end - start)
        } else {
            0.0
        };
        Self {
            low: low / spare,
            high: high * spare,
            is_log: true,
            zero_gap,
            start,
            end,
        }
    }

    /// A linear scale from 0.
    pub fn linear(high: f64, start: f64, end: f64) -> Self {
        let high = if high > 0.0 { high } else { 1.0 };
        Self {
            low: 0.0,
            high,
            is_log: false,
            zero_gap: 0.0,
            start,
            end,
        }
    }

    pub fn at(&self, value: f64) -> f64 {
        if !self.is_log {
            return self.start + (self.end - self.start) * value / self.high;
        }
        if value <= 0.0 {
            return self.start + self.zero_gap / 4.0;
        }
        let start = self.start + self.zero_gap;
        start + (self.end - start) * (value / self.low).ln() / (self.high / self.low).ln()
    }

    /// Round values that lie at least `spacing` pixels apart, in rising order.
    pub fn ticks(&self, spacing: f64) -> Vec<f64> {
        let fit = |ticks: &Vec<f64>| {
            ticks
                .windows(2)
                .all(|pair| (self.at(pair[1]) - self.at(pair[0])).abs() >= spacing)
        };
        let magnitude = 10_f64.powf((self.high - self.low).log10().floor() - 1.0);
        let even = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0]
            .iter()
            .map(|step| self.multiples_of(step * magnitude));
        let patterns: [(&[f64], usize); 7] = [
            (&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0], 1),
            (&[1.0, 2.0, 5.0], 1),
            (&[1.0, 3.0], 1),
            (&[1.0], 1),
            (&[1.0], 2),
            (&[1.0], 3),
            (&[1.0], 6),
        ];
        let by_decade = patterns
            .iter()
            .map(|(steps, every)| self.per_decade(steps, *every));
        let mut ticks = if self.is_log && self.high / self.low > 3.0 {
            by_decade.into_iter().find(fit)
        } else {
            even.into_iter().find(fit)
        }
        .unwrap_or_default();
        if self.zero_gap != 0.0 {
            ticks.insert(0, 0.0);
        }
        ticks
    }

    fn multiples_of(&self, step: f64) -> Vec<f64> {
        let multiples = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        multiples.map(|multiple| multiple as f64 * step).collect()
    }

    fn per_decade(&self, steps: &[f64], every: usize) -> Vec<f64> {
        let decades = self.low.log10().floor() as i32..=self.high.log10().ceil() as i32;
        (decades.filter(|decade| decade.rem_euclid(every as i32) == 0))
            .flat_map(|decade| steps.iter().map(move |step| step * 10_f64.powi(decade)))
            .filter(|tick| (self.low..=self.high).contains(tick))
            .collect()
    }
}
