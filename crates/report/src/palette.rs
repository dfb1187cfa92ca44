//! Gives each variant its style, by its place in the catalog. So a variant looks the same in every
//! chart of a report.

use patternbench_results::analysis::Sweep;

use crate::chart::Style;

/// Variants, in the order in which they take the styles.
pub struct Palette<'a> {
    variants: Vec<&'a str>,
}

impl<'a> Palette<'a> {
    pub fn of(sweep: &Sweep<'a>) -> Self {
        Self {
            variants: variants_to_style(sweep),
        }
    }

    /// For a chart of several runs. The variants that are new come after those that it has.
    pub(crate) fn add_variants_of(&mut self, sweep: &Sweep<'a>) {
        for variant in variants_to_style(sweep) {
            if !self.variants.contains(&variant) {
                self.variants.push(variant);
            }
        }
    }

    pub fn style(&self, variant: &str) -> Style {
        Style::nth(self.place(variant))
    }

    /// The style of a variant's line in a chart of several sources, whose lines are of the variants
    /// `drawn`. The later sources take the colours that the first leaves free, while there are any.
    pub(crate) fn line_style(&self, variant: &str, source_index: usize, drawn: &[&str]) -> Style {
        let style = self.style(variant).in_source(source_index);
        let Some(later_source) = source_index.checked_sub(1) else {
            return style;
        };
        let is_free = |other: &Style| {
            drawn
                .iter()
                .all(|name| self.style(name).colour != other.colour)
        };
        let place_among_drawn = drawn.iter().position(|name| *name == variant).unwrap_or(0);
        let mut free_styles = (0..Style::COLOUR_COUNT).map(Style::nth).filter(is_free);
        match free_styles.nth(later_source * drawn.len() + place_among_drawn) {
            Some(free) => style.coloured_like(free),
            None => style,
        }
    }

    pub(crate) fn place(&self, variant: &str) -> usize {
        let place = self.variants.iter().position(|name| *name == variant);
        place.unwrap_or(0)
    }
}

/// Usually these are all the variants of the family, so that its workloads agree on the styles.
///
/// The functions of a criterion project usually share one family. If that has more functions than
/// there are colours, only the group's own are taken, so that one chart does not repeat a colour.
fn variants_to_style<'a>(sweep: &Sweep<'a>) -> Vec<&'a str> {
    let of_the_family = &sweep.family.variants;
    if sweep.workload.has_no_reference && of_the_family.len() > Style::COLOUR_COUNT {
        return sweep.workload.variants.iter().map(String::as_str).collect();
    }
    of_the_family
        .iter()
        .map(|variant| variant.name.as_str())
        .collect()
}

#[cfg(test)]
mod tests {
    use patternbench_results::analysis::sweeps;
    use patternbench_results::testing::{id, results_of, timed};
    use patternbench_results::{CaseId, Catalog, Results};

    use super::*;

    fn benchmarks(names: &[String]) -> Results {
        let ids: Vec<CaseId> = names.iter().map(|name| id(name)).collect();
        let cases = names.iter().map(|name| timed(name, [1.0; 7]));
        results_of(Catalog::of_benchmarks("project", &ids), cases)
    }

    #[test]
    fn two_functions_of_a_group_differ_in_colour_however_many_the_project_has() {
        let last = format!("f{}", Style::COLOUR_COUNT);
        let mut names: Vec<String> = (0..=Style::COLOUR_COUNT)
            .map(|number| format!("/many/f{number}/1"))
            .collect();
        names.extend(["/pair/f0/1".to_owned(), format!("/pair/{last}/1")]);
        let results = benchmarks(&names);
        let palette = Palette::of(&sweeps(&results)[1]);
        assert_ne!(palette.style("f0").colour, palette.style(&last).colour);
    }

    #[test]
    fn lines_that_differ_only_by_their_source_differ_in_colour() {
        let results = benchmarks(&["/sort/a/1".into(), "/sort/b/1".into()]);
        let palette = Palette::of(&sweeps(&results)[0]);
        let mut colours = Vec::new();
        for source_index in 0..4 {
            for variant in ["a", "b"] {
                let colour = palette
                    .line_style(variant, source_index, &["a", "b"])
                    .colour;
                assert!(!colours.contains(&colour));
                colours.push(colour);
            }
        }
    }

    #[test]
    fn a_function_that_a_later_run_adds_takes_no_others_colour() {
        let before = benchmarks(&["/sort/a/1".into()]);
        let after = benchmarks(&["/sort/new/1".into(), "/sort/a/1".into()]);
        let mut palette = Palette::of(&sweeps(&before)[0]);
        palette.add_variants_of(&sweeps(&after)[0]);
        assert_eq!(palette.place("a"), 0);
        assert_eq!(palette.place("new"), 1);
    }
}
