//! Groups cases that have the same figure, so that one sentence can name them all.

use patternbench_results::Case;

pub struct Group<'a> {
    pub figure: f64,
    pub cases: Vec<&'a Case>,
}

/// The groups, in order of first appearance. A case that lacks the figure is in no group.
pub fn group_by_figure<'a>(
    cases: &[&'a Case],
    figure_of: impl Fn(&Case) -> Option<f64>,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for &case in cases {
        let Some(figure) = figure_of(case) else {
            continue;
        };
        match groups.iter_mut().find(|group| group.figure == figure) {
            Some(group) => group.cases.push(case),
            None => groups.push(Group {
                figure,
                cases: vec![case],
            }),
        }
    }
    groups
}
