//! The answer to a family's main question, as a page shows it: a sentence and a chart for each
//! runtime.

use patternbench_report::Words;
use patternbench_report::gallery::ViewSetIndex;
use patternbench_results::FamilyInfo;
use patternbench_results::analysis::Sweep;
use serde::Serialize;

use super::charts::ChartBuilder;
use super::runtimes::RuntimeLabel;
use crate::findings::recommend;
use crate::sentences::Sentences;

#[derive(Serialize)]
pub struct Advice {
    question: String,
    replies: Vec<Reply>,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Reply {
    runtime: RuntimeLabel,
    sentence: Option<String>,
    chart: Option<ViewSetIndex>,
}

/// A sentence that follows the chart. It is written once, however many runtimes it is true in.
#[derive(Serialize)]
struct Note {
    sentence: String,
    runtimes: Vec<String>,
}

impl Advice {
    /// `family_sweeps` are those of one family, in all its runtimes.
    pub fn of(family_sweeps: &[Sweep], charts: &mut ChartBuilder, words: Words) -> Self {
        let family = family_sweeps[0].family;
        let labels = familiar_names(family, None, words);
        let for_a_chart = Words {
            names: &labels,
            ..words
        };
        let phrases = familiar_names(family, Some("in-a-sentence"), words);
        let for_a_sentence = Words {
            names: &phrases,
            has_flowing_names: true,
            ..words
        };

        let mut advice = Self {
            question: String::new(),
            replies: Vec::new(),
            notes: Vec::new(),
        };
        for sweeps in Sweep::by_family(family_sweeps) {
            let recommendation = recommend(sweeps);
            let runtime = RuntimeLabel::of(sweeps[0].runtime);
            if advice.question.is_empty() {
                advice.question = words.sentence(&recommendation.question);
            }
            for note in &recommendation.notes {
                advice.add_note(for_a_sentence.sentence(note), &runtime.id);
            }
            advice.replies.push(Reply {
                runtime,
                sentence: recommendation
                    .sentence
                    .as_ref()
                    .map(|sentence| for_a_sentence.sentence(sentence)),
                chart: charts.add_answer_chart(&recommendation.situations, for_a_chart),
            });
        }
        advice
    }

    fn add_note(&mut self, sentence: String, runtime: &str) {
        match self.notes.iter_mut().find(|note| note.sentence == sentence) {
            Some(note) => note.runtimes.push(runtime.into()),
            None => self.notes.push(Note {
                sentence,
                runtimes: vec![runtime.into()],
            }),
        }
    }
}

/// What a reader of a Unity or Rust course calls the built-in variants, where that is not their id.
/// A name is the message `familiar-FAMILY-VARIANT`, or that `attribute` of it.
fn familiar_names(
    family: &FamilyInfo,
    attribute: Option<&str>,
    words: Words,
) -> Vec<(String, String)> {
    let mut names = Vec::new();
    for variant in family.variants.iter().filter(|variant| variant.builtin) {
        let id = format!("familiar-{}-{}", family.name, variant.name);
        if let Some(name) = words.find(&id, attribute, &Default::default()) {
            names.push((variant.name.clone(), name));
        }
    }
    names
}
