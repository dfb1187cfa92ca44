//! The report's content, in the order it is read. The HTML and Markdown templates lay it out.

use serde::Serialize;

use super::Words;
use super::answers::Answers;
use super::figures::{Figure, anchor};
use super::method::{self, Head};
use super::table::Table;
use super::trace::TraceSection;
use crate::analysis::{Sweep, findings};
use crate::results::{Results, Source};

/// The families whose findings open the report. Every family has its say under the advice.
const MOST_HEADLINES: usize = 3;

#[derive(Serialize)]
pub struct Page<'a> {
    head: Head<'a>,
    /// The id of the message on which languages were measured.
    scope: &'static str,
    headlines: Vec<Headline>,
    trace: Option<TraceSection>,
    answers: Answers,
    advice: Vec<Headline>,
    summary: Vec<Picture<'a>>,
    families: Vec<FamilySection<'a>>,
    /// Ids of messages, as are the limits.
    method: Vec<String>,
    limits: Vec<&'static str>,
    facts: Vec<(String, String)>,
    reproduction: String,
    scenario: Option<&'a str>,
}

#[derive(Serialize)]
struct Headline {
    name: String,
    anchor: String,
    finding: String,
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
    about: String,
    workloads: Vec<WorkloadSection<'a>>,
    variants: Vec<VariantEntry<'a>>,
}

#[derive(Serialize)]
struct VariantEntry<'a> {
    name: &'a str,
    mechanism: String,
    is_leading: bool,
    /// Each with its language.
    sources: Vec<(&'static str, &'a Source)>,
}

#[derive(Serialize)]
struct WorkloadSection<'a> {
    name: String,
    short_name: String,
    anchor: String,
    question: String,
    findings: Vec<String>,
    pictures: Vec<Picture<'a>>,
    table: Table,
    why: Option<String>,
    parameters: Option<String>,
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
    fn of(sweeps: &[Sweep], own: &[Sweep<'a>], gallery: Gallery<'a>, words: Words) -> Self {
        let family = own[0].family;
        let workload = |sweep: &Sweep<'a>| {
            // It explains the Rust code.
            let why = sweep.workload.why.as_deref().filter(|_| sweep.runtime.is_rust());
            WorkloadSection {
                name: sweep.name(),
                short_name: sweep.name().replacen(&format!("{}/", family.name), "", 1),
                anchor: anchor(sweeps, sweep),
                question: words.phrase(&sweep.workload.question),
                findings: findings::of_workload(sweep)
                    .iter()
                    .filter_map(|topic| words.tell(topic))
                    .collect(),
                pictures: gallery.of_section(Some(anchor(sweeps, sweep))),
                table: Table::of(sweep, words),
                why: why.and_then(|text| words.tell(&findings::on_what_ran(sweep, text))),
                parameters: method::parameters(sweep, words),
            }
        };
        let measured: Vec<&str> = own.iter().flat_map(Sweep::variants).collect();
        let mut variants: Vec<VariantEntry> =
            (family.variants.iter().filter(|it| measured.contains(&&*it.name)))
                .map(|it| VariantEntry {
                    name: &it.name,
                    mechanism: words.phrase(&it.mechanism),
                    is_leading: family.leads_with(&it.name),
                    sources: [("rust", &it.source), ("csharp", &it.twin)]
                        .into_iter()
                        .filter_map(|(language, source)| Some((language, source.as_ref()?)))
                        .collect(),
                })
                .collect();
        variants.sort_by_key(|it| !it.is_leading);
        Self {
            name: &family.name,
            anchor: format!("family-{}", anchor(sweeps, &own[0])),
            about: words.phrase(&family.about),
            workloads: own.iter().map(workload).collect(),
            variants,
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(
        results: &'a Results,
        sweeps: &[Sweep<'a>],
        gallery: Gallery<'a>,
        words: Words,
    ) -> Self {
        let entry = |sweep: &Sweep, name: String, found: &[findings::Finding]| {
            Some(Headline { name, anchor: anchor(sweeps, sweep), finding: words.tell(found)? })
        };
        let families = || sweeps.chunk_by(|a, b| a.family.name == b.family.name);
        let headlines = families().take(MOST_HEADLINES).flat_map(Sweep::for_headlines);
        let advice = |own: &[Sweep]| entry(&own[0], own[0].name(), &findings::what_to_use(own));
        Self {
            head: Head::new(results, words.text("report-title"), words),
            scope: method::scope(results),
            headlines: headlines
                .filter_map(|it| entry(it, it.name(), &findings::headline(it)))
                .collect(),
            trace: TraceSection::of(results, words),
            scenario: results.settings.scenario.as_deref(),
            answers: Answers::of(sweeps, words),
            advice: Sweep::by_family(sweeps).filter_map(advice).collect(),
            summary: gallery.of_section(None),
            families: families()
                .map(|own| FamilySection::of(sweeps, own, gallery, words))
                .collect(),
            method: method::paragraphs(results),
            limits: method::limits(results),
            facts: method::facts(results, words),
            reproduction: method::reproduction(results),
        }
    }
}
