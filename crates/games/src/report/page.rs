//! The content of the report on a game suite, in reading order. The templates lay it out.

use std::collections::HashSet;

use patternbench_report::Words;
use patternbench_report::gallery::{Gallery, ViewSetIndex, unused_slug};
use patternbench_report::method::{Head, facts, reproduction};
use patternbench_results::analysis::{Sweep, sweeps};
use patternbench_results::{FamilyInfo, Results, Source, VariantInfo};
use serde::Serialize;

use super::advice::Advice;
use super::answers::Answers;
use super::charts::ChartBuilder;
use super::method;
use super::runtimes::RuntimeLabel;
use super::trace::TraceSection;
use super::workload::WorkloadSection;
use crate::findings;
use crate::sentences::Sentences;

/// The report opens with the answers of this many families. Any other's opens its own section.
const MOST_OPENING_ANSWERS: usize = 3;

#[derive(Serialize)]
pub struct Page<'a> {
    head: Head<'a>,
    runtimes: Vec<RuntimeLabel>,
    trace: Option<TraceSection>,
    trace_chart: Option<ViewSetIndex>,
    opening_answers: Vec<Advice>,
    /// The id of the message on which languages were measured.
    scope: &'static str,
    verdicts: Answers,
    families: Vec<FamilySection<'a>>,
    caveats: Vec<Caveat>,
    /// Ids of messages, as are the paragraphs of the method.
    limits: Vec<&'static str>,
    method: Vec<String>,
    facts: Vec<(String, String)>,
    reproduction: Option<String>,
    scenario: Option<&'a str>,
}

#[derive(Serialize)]
struct FamilySection<'a> {
    name: &'a str,
    section_id: String,
    about: String,
    answer: Option<Advice>,
    variants: Vec<VariantEntry<'a>>,
    workloads: Vec<WorkloadSection>,
}

#[derive(Serialize)]
struct VariantEntry<'a> {
    name: &'a str,
    mechanism: String,
    is_featured: bool,
    /// Each source file, after the name of its language.
    sources: Vec<(&'static str, &'a Source)>,
}

/// A limit on what some workloads show. It is written once, however many it applies to.
#[derive(Serialize)]
struct Caveat {
    sentence: String,
    workloads: Vec<String>,
}

impl<'a> Page<'a> {
    /// Builds the page's content, and adds each of its charts to `gallery`.
    pub fn new(results: &'a Results, gallery: &mut Gallery, words: Words) -> Self {
        let sweeps = sweeps(results);
        let mut charts = ChartBuilder { results, gallery };
        // Each family's sweeps, in all its runtimes.
        let families: Vec<&[Sweep]> = sweeps
            .chunk_by(|a, b| a.family.name == b.family.name)
            .collect();
        let trace_chart = charts.add_trace_chart(words);
        let opening = families.iter().take(MOST_OPENING_ANSWERS);
        let opening_answers = opening
            .map(|family| Advice::of(family, &mut charts, words))
            .collect();

        let mut section_ids = HashSet::new();
        let mut family_sections = Vec::new();
        for (index, family) in families.iter().enumerate() {
            let mut answer = None;
            if index >= MOST_OPENING_ANSWERS {
                answer = Some(Advice::of(family, &mut charts, words));
            }
            family_sections.push(FamilySection::new(
                family,
                answer,
                &mut section_ids,
                &mut charts,
                words,
            ));
        }
        Self {
            head: Head::new(results, words.text("report-title"), words),
            runtimes: Sweep::runtimes(&sweeps)
                .into_iter()
                .map(RuntimeLabel::of)
                .collect(),
            trace: TraceSection::of(results, words),
            trace_chart,
            opening_answers,
            scope: method::scope(results),
            verdicts: Answers::of(&sweeps, words),
            families: family_sections,
            caveats: distinct_caveats(&sweeps, words),
            limits: method::limits(results),
            method: method::paragraphs(results),
            facts: facts(results, words),
            reproduction: reproduction(results),
            scenario: results.settings.scenario.as_deref(),
        }
    }
}

impl<'a> FamilySection<'a> {
    fn new(
        sweeps: &[Sweep<'a>],
        answer: Option<Advice>,
        section_ids: &mut HashSet<String>,
        charts: &mut ChartBuilder,
        words: Words,
    ) -> Self {
        let family = sweeps[0].family;
        let measured: Vec<&str> = sweeps.iter().flat_map(Sweep::variants).collect();
        let mut variants = Vec::new();
        for variant in &family.variants {
            if measured.contains(&variant.name.as_str()) {
                variants.push(VariantEntry::new(family, variant, words));
            }
        }
        variants.sort_by_key(|variant| !variant.is_featured);

        let mut workloads = Vec::new();
        for workload in &family.workloads {
            let in_each_runtime: Vec<&Sweep> = sweeps
                .iter()
                .filter(|sweep| sweep.workload.name == workload.name)
                .collect();
            if !in_each_runtime.is_empty() {
                let section_id = unused_slug(
                    &format!("workload {} {}", family.name, workload.name),
                    section_ids,
                );
                workloads.push(WorkloadSection::new(
                    &in_each_runtime,
                    section_id,
                    charts,
                    words,
                ));
            }
        }
        Self {
            name: &family.name,
            section_id: unused_slug(&format!("family {}", family.name), section_ids),
            about: words.phrase(&family.about),
            answer,
            variants,
            workloads,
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

fn distinct_caveats(sweeps: &[Sweep], words: Words) -> Vec<Caveat> {
    let mut caveats: Vec<Caveat> = Vec::new();
    for sweep in sweeps {
        for finding in findings::caveats(sweep) {
            let sentence = words.sentence(&finding);
            match caveats
                .iter_mut()
                .find(|caveat| caveat.sentence == sentence)
            {
                Some(caveat) => caveat.workloads.push(sweep.name()),
                None => caveats.push(Caveat {
                    sentence,
                    workloads: vec![sweep.name()],
                }),
            }
        }
    }
    caveats
}
