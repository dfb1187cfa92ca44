//! The report's content, in the order it is read. The HTML and Markdown templates lay it out.

use serde::Serialize;

use super::answers::Answers;
use super::figures::{Figure, anchor};
use super::method;
use super::table::Table;
use super::trace::TraceSection;
use super::words::Language;
use crate::analysis::{Sweep, findings};
use crate::results::{Results, VariantInfo};
use crate::text::{capitalised, format::number};

/// What fits the first screen. Every family has its say under the advice.
const MOST_HEADLINES: usize = 3;

#[derive(Serialize)]
pub struct Page<'a> {
    title: &'a str,
    author: Option<&'a str>,
    subtitle: String,
    warnings: Vec<String>,
    omissions: &'a [String],
    headlines: Vec<Headline>,
    trace: Option<TraceSection>,
    answers: Answers,
    advice: Vec<Headline>,
    summary: Vec<Picture<'a>>,
    families: Vec<FamilySection<'a>>,
    method: Vec<(&'static str, String)>,
    limits: &'static [&'static str],
    facts: Vec<(&'static str, String)>,
    reproduction: String,
    scenario: Option<&'a str>,
}

#[derive(Serialize)]
struct Headline {
    name: String,
    anchor: String,
    finding: String,
    unity: Option<String>,
}

#[derive(Serialize)]
pub struct Picture<'a> {
    number: usize,
    name: &'a str,
    caption: &'a str,
    svg: &'a str,
}

#[derive(Serialize)]
struct FamilySection<'a> {
    name: &'a str,
    anchor: String,
    about: &'a str,
    workloads: Vec<WorkloadSection<'a>>,
    variants: Vec<&'a VariantInfo>,
}

#[derive(Serialize)]
struct WorkloadSection<'a> {
    name: String,
    short_name: &'a str,
    anchor: String,
    question: &'a str,
    findings: Vec<String>,
    unity: Option<String>,
    pictures: Vec<Picture<'a>>,
    table: Table,
    why: Option<String>,
    parameters: Option<String>,
}

fn prose(sweep: &Sweep, text: &Option<String>, words: Language) -> Option<String> {
    words.tell(&findings::on_what_ran(sweep, text.as_deref()?))
}

/// "Capacity: 1,000; object bytes: 24".
fn parameters(sweep: &Sweep) -> Option<String> {
    let each: Vec<String> = sweep
        .workload
        .parameters
        .iter()
        .map(|(name, &value)| format!("{name}: {}", number(value)))
        .collect();
    (!each.is_empty()).then(|| capitalised(&each.join("; ")))
}

impl Headline {
    fn of(sweeps: &[Sweep], sweep: &Sweep, words: Language) -> Self {
        Self {
            name: sweep.name(),
            anchor: anchor(sweeps, sweep),
            finding: words.tell(&findings::headline(sweep)).unwrap_or_default(),
            unity: prose(sweep, &sweep.workload.in_unity, words),
        }
    }
}

/// Every figure of the report, with its drawing.
#[derive(Clone, Copy)]
pub struct Gallery<'a> {
    pub figures: &'a [Figure],
    pub svgs: &'a [&'a str],
}

impl<'a> Gallery<'a> {
    pub fn of_section(self, section: Option<String>) -> Vec<Picture<'a>> {
        let numbered = self.figures.iter().zip(self.svgs).zip(1..);
        (numbered.filter(|((figure, _), _)| figure.section == section))
            .map(|((figure, svg), number)| Picture {
                number,
                name: &figure.name,
                caption: &figure.caption,
                svg,
            })
            .collect()
    }
}

impl<'a> FamilySection<'a> {
    /// `own` is this family's part of `sweeps`.
    fn of(sweeps: &[Sweep], own: &[Sweep<'a>], gallery: Gallery<'a>, words: Language) -> Self {
        let workload = |sweep: &Sweep<'a>| WorkloadSection {
            name: sweep.name(),
            short_name: &sweep.workload.name,
            anchor: anchor(sweeps, sweep),
            question: &sweep.workload.question,
            findings: findings::of_workload(sweep)
                .iter()
                .filter_map(|topic| words.tell(topic))
                .collect(),
            unity: prose(sweep, &sweep.workload.in_unity, words),
            pictures: gallery.of_section(Some(anchor(sweeps, sweep))),
            table: Table::of(sweep, words),
            why: prose(sweep, &sweep.workload.why, words),
            parameters: parameters(sweep),
        };
        let family = own[0].family;
        let measured: Vec<&str> = own.iter().flat_map(Sweep::variants).collect();
        Self {
            name: &family.name,
            anchor: format!("family-{}", anchor(sweeps, &own[0])),
            about: &family.about,
            workloads: own.iter().map(workload).collect(),
            variants: family.variants.iter().filter(|v| measured.contains(&&*v.name)).collect(),
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(
        results: &'a Results,
        sweeps: &[Sweep<'a>],
        gallery: Gallery<'a>,
        words: Language,
    ) -> Self {
        let headline = |own: &[Sweep]| Headline::of(sweeps, &own[0], words);
        let advice = |own: &[Sweep]| {
            let (name, finding) =
                (own[0].family.name.clone(), words.tell(&findings::what_to_use(own))?);
            Some(Headline { name, finding, ..headline(own) })
        };
        let by_family = || Sweep::by_family(sweeps);
        let day = results.started.split('T').next().unwrap_or_default();
        Self {
            title: results.title.as_deref().unwrap_or("Game design patterns, measured"),
            author: results.author.as_deref(),
            subtitle: format!(
                "{day} · {} cases, measured in Rust on {}",
                results.cases.len(),
                results.machine.cpu
            ),
            warnings: method::warnings(results),
            omissions: &results.notes,
            headlines: by_family().take(MOST_HEADLINES).map(headline).collect(),
            trace: TraceSection::of(results),
            scenario: results.settings.scenario.as_deref(),
            answers: Answers::of(sweeps, words),
            advice: by_family().filter_map(advice).collect(),
            summary: gallery.of_section(None),
            families: by_family()
                .map(|own| FamilySection::of(sweeps, own, gallery, words))
                .collect(),
            method: method::paragraphs(results),
            limits: &method::LIMITS,
            facts: method::facts(results),
            reproduction: method::reproduction(results),
        }
    }
}
