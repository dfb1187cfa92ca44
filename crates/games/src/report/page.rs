//! The content of the report on a game suite, in reading order. The templates lay it out.

use patternbench_report::Words;
use patternbench_report::gallery::{Gallery, NumberedChart, section_id};
use patternbench_report::method::{Head, facts, reproduction};
use patternbench_results::analysis::Sweep;
use patternbench_results::{FamilyInfo, Results, Source, VariantInfo};
use serde::Serialize;

use super::answers::Answers;
use super::method;
use super::table::Table;
use super::trace::TraceSection;
use crate::analysis::headline_sweeps;
use crate::findings::{self, Finding};
use crate::sentences::Sentences;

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
    summary: Vec<NumberedChart<'a>>,
    families: Vec<FamilySection<'a>>,
    /// Ids of messages, as are the limits.
    method: Vec<String>,
    limits: Vec<&'static str>,
    facts: Vec<(String, String)>,
    reproduction: String,
    scenario: Option<&'a str>,
}

/// A paragraph about one workload, with a link to its section.
#[derive(Serialize)]
struct Headline {
    name: String,
    section_id: String,
    finding: String,
}

#[derive(Serialize)]
struct FamilySection<'a> {
    name: &'a str,
    section_id: String,
    about: String,
    workloads: Vec<WorkloadSection<'a>>,
    variants: Vec<VariantEntry<'a>>,
}

#[derive(Serialize)]
struct VariantEntry<'a> {
    name: &'a str,
    mechanism: String,
    is_featured: bool,
    /// Each source file, after the name of its language.
    sources: Vec<(&'static str, &'a Source)>,
}

#[derive(Serialize)]
struct WorkloadSection<'a> {
    name: String,
    short_name: String,
    section_id: String,
    question: String,
    findings: Vec<String>,
    charts: Vec<NumberedChart<'a>>,
    table: Table,
    why: Option<String>,
    parameters: Option<String>,
}

impl<'a> Page<'a> {
    pub fn new(
        results: &'a Results,
        sweeps: &[Sweep<'a>],
        gallery: Gallery<'a>,
        words: Words,
    ) -> Self {
        // Each family's sweeps, in all its runtimes.
        let families: Vec<&[Sweep]> = sweeps
            .chunk_by(|a, b| a.family.name == b.family.name)
            .collect();
        let mut headlines = Vec::new();
        for sweep in families
            .iter()
            .take(MOST_HEADLINES)
            .flat_map(|family| headline_sweeps(family))
        {
            headlines.extend(Headline::new(
                sweeps,
                sweep,
                &findings::headline(sweep),
                words,
            ));
        }
        let mut advice = Vec::new();
        for family in Sweep::by_family(sweeps) {
            advice.extend(Headline::new(
                sweeps,
                &family[0],
                &findings::what_to_use(family),
                words,
            ));
        }
        Self {
            head: Head::new(results, words.text("report-title"), words),
            scope: method::scope(results),
            headlines,
            trace: TraceSection::of(results, words),
            answers: Answers::of(sweeps, words),
            advice,
            summary: gallery.of_section(None),
            families: families
                .iter()
                .map(|family| FamilySection::new(sweeps, family, gallery, words))
                .collect(),
            method: method::paragraphs(results),
            limits: method::limits(results),
            facts: facts(results, words),
            reproduction: reproduction(results),
            scenario: results.settings.scenario.as_deref(),
        }
    }
}

impl Headline {
    /// `None` if there are no `findings` about `sweep`.
    fn new(sweeps: &[Sweep], sweep: &Sweep, findings: &[Finding], words: Words) -> Option<Self> {
        Some(Self {
            name: sweep.name(),
            section_id: section_id(sweeps, sweep),
            finding: words.paragraph(findings)?,
        })
    }
}

impl<'a> FamilySection<'a> {
    /// `family_sweeps` is this family's part of `sweeps`.
    fn new(
        sweeps: &[Sweep],
        family_sweeps: &[Sweep<'a>],
        gallery: Gallery<'a>,
        words: Words,
    ) -> Self {
        let family = family_sweeps[0].family;
        let measured: Vec<&str> = family_sweeps.iter().flat_map(Sweep::variants).collect();
        let mut variants = Vec::new();
        for variant in &family.variants {
            if measured.contains(&variant.name.as_str()) {
                variants.push(VariantEntry::new(family, variant, words));
            }
        }
        variants.sort_by_key(|variant| !variant.is_featured);
        Self {
            name: &family.name,
            section_id: format!("family-{}", section_id(sweeps, &family_sweeps[0])),
            about: words.phrase(&family.about),
            workloads: family_sweeps
                .iter()
                .map(|sweep| WorkloadSection::new(sweeps, sweep, gallery, words))
                .collect(),
            variants,
        }
    }
}

impl<'a> VariantEntry<'a> {
    fn new(family: &FamilyInfo, variant: &'a VariantInfo, words: Words) -> Self {
        let mut sources = Vec::new();
        if let Some(source) = &variant.source {
            sources.push(("rust", source));
        }
        if let Some(twin) = &variant.game.twin {
            sources.push(("csharp", twin));
        }
        Self {
            name: &variant.name,
            mechanism: words.phrase(&variant.mechanism),
            is_featured: family.is_featured(&variant.name),
            sources,
        }
    }
}

impl<'a> WorkloadSection<'a> {
    fn new(sweeps: &[Sweep], sweep: &Sweep, gallery: Gallery<'a>, words: Words) -> Self {
        // A workload's explanation is about the Rust code.
        let why = match &sweep.workload.why {
            Some(text) if sweep.runtime.is_rust() => {
                words.paragraph(&findings::on_what_ran(sweep, text))
            }
            _ => None,
        };
        let paragraphs = findings::of_workload(sweep);
        Self {
            name: sweep.name(),
            short_name: sweep
                .name()
                .replacen(&format!("{}/", sweep.family.name), "", 1),
            section_id: section_id(sweeps, sweep),
            question: words.phrase(&sweep.workload.question),
            findings: paragraphs
                .iter()
                .filter_map(|paragraph| words.paragraph(paragraph))
                .collect(),
            charts: gallery.of_section(Some(section_id(sweeps, sweep))),
            table: Table::of(sweep, words),
            why,
            parameters: method::parameters(sweep, words),
        }
    }
}
