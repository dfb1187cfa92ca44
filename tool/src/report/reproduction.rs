//! What `reproduce` prints.

use std::collections::BTreeSet;

use super::terminal::table;
use crate::analysis::reproduction::{Kind, Match, PAUSE_LEEWAY, leeway};
use crate::results::Results;
use crate::text::format::{number, times};
use crate::text::{list, plain};

const MOST_ROWS: usize = 40;

pub fn summary(stored: &Results, again: &Results, found: &[Match]) -> String {
    let leeway = times(leeway(stored, again));
    let kinds = [
        (Kind::Answer, "answers are the same".into()),
        (Kind::Count, "heap counts agree exactly".into()),
        (Kind::Instructions, "instruction counts agree within 2%".into()),
        (Kind::Collections, format!("numbers of collections agree within {leeway}")),
        (
            Kind::Pause,
            format!("pauses, as multiples of a frame, agree within {}", times(PAUSE_LEEWAY)),
        ),
        (Kind::Ratio, format!("ratios of time agree within {leeway}")),
    ];
    let tally = |(kind, what): (Kind, String)| {
        let all: Vec<&Match> = found.iter().filter(|it| it.kind == kind).collect();
        let agreeing = all.iter().filter(|it| it.agrees == Some(true)).count();
        (!all.is_empty()).then(|| format!("{agreeing} of {} {what}.", all.len()))
    };
    let mut lines: Vec<String> = kinds.into_iter().filter_map(tally).collect();
    lines.push("Times themselves are never compared, since they belong to one machine.".into());
    if stored.machine.cpu != again.machine.cpu {
        lines.push(plain(&format!(
            "The file is from another CPU ({}), on which a ratio can honestly differ.",
            stored.machine.cpu
        )));
    }
    let uncompared = found.iter().filter(|it| it.kind == Kind::Uncompared);
    let kinds = BTreeSet::from_iter(uncompared.clone().map(|it| it.what.clone()));
    if !kinds.is_empty() {
        lines.push(plain(&format!(
            "{} figures are not compared, since the build, runtime or machine is another: {}.",
            uncompared.count(),
            list(kinds)
        )));
    }
    for (outcome, heading) in [(None, "Too noisy to tell"), (Some(false), "Does not agree")] {
        let all: Vec<&Match> =
            found.iter().filter(|it| it.agrees == outcome && it.kind != Kind::Uncompared).collect();
        let row = |it: &&Match| {
            let write = if it.kind == Kind::Ratio { times } else { number };
            let (old, new) =
                it.figures.map(|(old, new)| (write(old), write(new))).unwrap_or_default();
            vec![it.id.to_string(), it.what.clone(), old, new]
        };
        let headings = [heading, "Figure", "In the file", "Now"].map(String::from).into();
        lines.extend(
            (!all.is_empty())
                .then(|| format!("\n{}", table(headings, all.iter().take(MOST_ROWS).map(row)))),
        );
        lines.extend(
            (all.len() > MOST_ROWS).then(|| format!(" and {} more", all.len() - MOST_ROWS)),
        );
    }
    lines.join("\n")
}
