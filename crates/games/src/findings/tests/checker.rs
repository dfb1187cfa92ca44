//! Reads findings as a careful reader would, with the tables beside them.

use std::collections::{BTreeSet, HashMap};

use patternbench_results::analysis::{Comparison, Estimate, Pauses, Sweep, Verdict, ratio};
use patternbench_results::game::Rule;
use patternbench_results::{Case, CaseId, SizeName};

use crate::findings::{Answered, Finding, Value};

/// Messages that give no time, ratio or ranking. Any other must have a rule in [`Checker::rule`].
const WITHOUT_FIGURES: &str = "\
    see-the-table only-some-ran prose dropped runs-short allocates allocates-bytes none-allocates \
    do-not-allocate none-collects only-these-collect use-for-no-garbage for-no-garbage \
    garbage-in-churn figure-against never-stops none-stops stop-drops-frames grows-not \
    grows-linearly grows-quadratically grows-somehow grows-unclear growth-from-times more-overtake \
    over-the-bar near-the-bar under-the-bar intro-pauses intro-pauses-bullets intro-pauses-scenes \
    use-a-pool pool-gains-little pool-saved-no-pause pool-question-open take-the-generic-pool \
    states-small states-large events-small events-large may-show";

pub struct Checker<'a> {
    sweeps: &'a [Sweep<'a>],
    /// What has been said of each ordered pair.
    said: HashMap<(&'a CaseId, &'a CaseId), Verdict>,
    pub met: BTreeSet<&'static str>,
}

/// What a sentence is about. Whatever it does not name is as in the sentence before it.
#[derive(Clone)]
struct Subject<'a> {
    sweep: &'a Sweep<'a>,
    size: SizeName,
    /// The variants that "it" and "that" stand for.
    it: Vec<&'a Case>,
    rival: Vec<&'a Case>,
}

impl<'a> Subject<'a> {
    fn at(&self, size: &SizeName) -> &'a Comparison<'a> {
        self.sweep
            .comparisons
            .iter()
            .find(|rivals| rivals.size == size)
            .expect("it was measured")
    }

    fn rivals(&self) -> &'a Comparison<'a> {
        self.at(&self.size)
    }

    fn time(&self, case: &Case) -> f64 {
        self.rivals().time(case).unwrap().value
    }

    /// The ranked variants that courses teach.
    fn taught(&self) -> Vec<&'a Case> {
        let mut ranked = self.rivals().ranking();
        ranked.retain(|case| self.sweep.family.leads_with(&case.id.variant));
        ranked
    }

    fn cases(&self, finding: &Finding, key: &str) -> Vec<&'a Case> {
        let names = match value(finding, key) {
            Some(Value::Names(names) | Value::Either(names)) => names.clone(),
            Some(Value::Rated(all)) => all.iter().map(|(name, _)| name.clone()).collect(),
            _ => Vec::new(),
        };
        names
            .iter()
            .filter_map(|name| self.rivals().case(name))
            .collect()
    }

    fn pauses_without_a_pool(&self) -> Vec<Pauses> {
        let of = |rivals: &Comparison| Pauses::of(rivals.case("allocate").unwrap()).unwrap();
        self.sweep.comparisons.iter().map(of).collect()
    }
}

fn value<'a>(finding: &'a Finding, key: &str) -> Option<&'a Value> {
    finding
        .values
        .iter()
        .find(|(name, _)| *name == key)
        .map(|(_, value)| value)
}

fn number(finding: &Finding, key: &str) -> f64 {
    match value(finding, key) {
        Some(Value::Figure(_, number) | Value::Ratio(number) | Value::OfAFrame(number)) => *number,
        other => panic!("{key} is {other:?}"),
    }
}

fn size(finding: &Finding, key: &str) -> Option<SizeName> {
    match value(finding, key) {
        Some(Value::Sizes(sizes, _)) => Some(sizes[0].clone()),
        _ => None,
    }
}

#[track_caller]
fn assert_near(stated: f64, expected: f64) {
    assert!(
        (stated - expected).abs() <= 1e-9 * expected.abs(),
        "{stated} is not {expected}"
    );
}

impl<'a> Checker<'a> {
    pub fn new(sweeps: &'a [Sweep<'a>]) -> Self {
        Self {
            sweeps,
            said: HashMap::new(),
            met: BTreeSet::new(),
        }
    }

    fn subject(&self, sweep: &Sweep) -> Subject<'a> {
        Subject {
            sweep: self
                .sweeps
                .iter()
                .find(|whole| whole.name() == sweep.name())
                .unwrap(),
            size: sweep.largest().size.clone(),
            it: Vec::new(),
            rival: Vec::new(),
        }
    }

    /// A paragraph that stands under `sweep`.
    pub fn check(&mut self, sweep: &Sweep, paragraph: &[Finding]) {
        let mut subject = self.subject(sweep);
        for finding in paragraph {
            println!("{}: {finding:?}", sweep.name());
            // Advice turns to another workload for one sentence, and then goes on about its own.
            if finding.message.starts_with("faster-still") {
                let mut aside = subject.clone();
                self.follow(&mut aside, finding);
                self.rule(&mut aside, finding);
            } else {
                self.follow(&mut subject, finding);
                self.rule(&mut subject, finding);
            }
        }
    }

    /// A paper's line about one variant. Its baseline must be that of the figure's whiskers.
    pub fn check_pair(&mut self, test: &[Sweep], line: &[Finding]) {
        let mut names = &line[0];
        for finding in line {
            let Some(Value::Runtime(runtime)) = value(finding, "language") else {
                names = finding;
                continue;
            };
            let sweep = test.iter().find(|sweep| sweep.runtime == runtime).unwrap();
            let mut subject = self.subject(sweep);
            subject.it = subject.cases(names, "who");
            subject.rival = subject.cases(names, "rival");
            assert_eq!(subject.rival[0].id, sweep.largest().baseline().unwrap().id);
            self.rule(&mut subject, finding);
        }
    }

    /// A claim's verdict must go with its evidence.
    pub fn check_verdict(&mut self, answer: &Answered) {
        if !matches!(answer.claim.rule, Rule::Exceeds { .. })
            || !answer.claim.contrasts()[0].is_of_time()
        {
            return;
        }
        let has = |message| {
            answer
                .evidence
                .iter()
                .any(|finding| finding.message == message)
        };
        let holds = has("over-the-bar");
        let fails = has("under-the-bar");
        let is_open = has("near-the-bar");
        let sizes = Vec::from_iter(
            answer
                .sweep
                .comparisons
                .iter()
                .map(|it| it.size.to_string()),
        );
        let is_whole = sizes[0] == "10" && sizes[sizes.len() - 1] == "10000";
        let is_borne_out = match answer.verdict.message {
            "confirmed" => holds && !fails && !is_open && is_whole,
            "refuted" => fails && !holds && !is_open && is_whole,
            "holds-at" => holds && !fails,
            "fails-at" => fails && !holds,
            "depends" => holds && fails,
            _ => !holds && !fails,
        };
        assert!(
            is_borne_out,
            "{:?} beside {:?}",
            answer.verdict, answer.evidence
        );
        self.met.insert(answer.verdict.message);
    }

    /// Turns to the workload, the language and the size that a sentence names.
    fn follow(&self, subject: &mut Subject<'a>, finding: &Finding) {
        let workload = match value(finding, "situation").or(value(finding, "workload")) {
            Some(Value::Situation(name)) => name,
            Some(Value::Names(names)) => &names[0],
            _ => &subject.sweep.workload.name,
        };
        let runtime = match value(finding, "language") {
            Some(Value::Runtime(runtime)) => runtime,
            _ => subject.sweep.runtime,
        };
        let is_named = |it: &&Sweep| it.workload.name == *workload && it.runtime == runtime;
        subject.sweep = self.sweeps.iter().find(is_named).unwrap();
        if let Some(size) = size(finding, "size") {
            subject.size = size;
        }
    }

    /// Notes what a sentence says of a pair. The pair's own rounds must bear out a decided verdict,
    /// and no other sentence may say otherwise.
    #[track_caller]
    fn states(&mut self, case: &'a Case, verdict: Verdict, rival: &'a Case) {
        if verdict != Verdict::Undecided {
            assert_eq!(ratio(case, rival).map(Verdict::of), Some(verdict));
        }
        let reversed = match verdict {
            Verdict::Faster => Verdict::Slower,
            Verdict::Slower => Verdict::Faster,
            other => other,
        };
        for (pair, verdict) in [
            ((&case.id, &rival.id), verdict),
            ((&rival.id, &case.id), reversed),
        ] {
            assert_eq!(
                *self.said.entry(pair).or_insert(verdict),
                verdict,
                "{pair:?}"
            );
        }
    }

    /// `slower` is stated to take `factor` times as long as `faster`.
    #[track_caller]
    fn states_factor(
        &mut self,
        subject: &Subject<'a>,
        slower: &'a Case,
        factor: f64,
        faster: &'a Case,
    ) {
        self.states(slower, Verdict::Slower, faster);
        assert_near(factor, subject.time(slower) / subject.time(faster));
    }

    fn rule(&mut self, subject: &mut Subject<'a>, finding: &Finding) {
        self.met.insert(finding.message);
        if WITHOUT_FIGURES
            .split_whitespace()
            .any(|it| it == finding.message)
        {
            return;
        }
        let who = subject.cases(finding, "who");
        let rival = subject.cases(finding, "rival");
        let named = |name| subject.rivals().case(name).unwrap();
        let others = || {
            subject
                .taught()
                .into_iter()
                .filter(|case| case.id != who[0].id)
        };
        let stated = |key| number(finding, key);
        match finding.message {
            "takes" | "fastest" | "lowest" => {
                assert_near(stated("time"), subject.time(who[0]));
                for other in others() {
                    if finding.message == "fastest" {
                        self.states(who[0], Verdict::Faster, other);
                    } else if finding.message == "lowest" {
                        assert!(subject.time(other) >= subject.time(who[0]));
                    }
                }
                subject.it = who;
            }
            "use-at" | "use-from" => {
                subject.size = subject.sweep.largest().size.clone();
                let taught = subject.taught();
                let best = if taught.len() > 1 {
                    taught[0]
                } else {
                    subject.rivals().ranking()[0]
                };
                for choice in subject
                    .cases(finding, "who")
                    .into_iter()
                    .filter(|it| it.id != best.id)
                {
                    self.states(choice, Verdict::Same, best);
                }
                subject.it = vec![best];
            }
            "level-with-it" | "are-level" => {
                who.iter()
                    .for_each(|case| self.states(case, Verdict::Same, subject.it[0]));
            }
            "may-be-level" | "are-open" => {
                who.iter()
                    .for_each(|case| self.states(case, Verdict::Undecided, subject.it[0]));
            }
            "are-slower" | "are-faster" => {
                let Some(Value::Rated(rated)) = value(finding, "who") else {
                    panic!()
                };
                for (&case, &(_, factor)) in who.iter().zip(rated) {
                    match finding.message {
                        "are-slower" => self.states_factor(subject, case, factor, subject.it[0]),
                        _ => self.states_factor(subject, subject.it[0], factor, case),
                    }
                }
            }
            "slowest" => {
                self.states_factor(
                    subject,
                    who[0],
                    stated("ratio"),
                    subject.cases(finding, "best")[0],
                );
                assert_near(stated("share"), subject.time(who[0]));
            }
            "fastest-of-the-rest" | "costs-less" => {
                self.states_factor(subject, rival[0], stated("ratio"), who[0]);
            }
            "costs" => {
                assert_near(
                    stated("ratio"),
                    subject.time(who[0]) / subject.time(rival[0]),
                );
                subject.it = who;
                subject.rival = rival;
            }
            "that-adds" => {
                self.states(subject.it[0], Verdict::Slower, subject.rival[0]);
                assert_near(
                    stated("time"),
                    subject.time(subject.it[0]) - subject.time(subject.rival[0]),
                );
            }
            "that-is-open" | "pair-open" => {
                self.states(subject.it[0], Verdict::Undecided, subject.rival[0])
            }
            "pair-level" => self.states(subject.it[0], Verdict::Same, subject.rival[0]),
            "pair-slower" => {
                self.states_factor(subject, subject.it[0], stated("ratio"), subject.rival[0])
            }
            "pair-faster" => {
                self.states_factor(subject, subject.rival[0], stated("ratio"), subject.it[0])
            }
            "takes-against" => {
                let Some(&Value::Ratios(low, high)) = value(finding, "ratios") else {
                    panic!()
                };
                let at_the_largest = subject.time(who[0]) / subject.time(rival[0]);
                assert!((low..=high).contains(&at_the_largest));
            }
            "overtakes" => {
                for (end, verdict) in [("from", Verdict::Slower), ("to", Verdict::Faster)] {
                    subject.size = size(finding, end).unwrap();
                    let [who, rival] = ["who", "rival"].map(|key| subject.cases(finding, key)[0]);
                    self.states(who, verdict, rival);
                }
            }
            "faster-still" | "faster-still-in-rust" => {
                let slower = subject.rivals().ranking();
                let beats = |case| {
                    slower
                        .iter()
                        .any(|other| subject.rivals().is_slower(other, case))
                };
                assert!(who.into_iter().all(beats));
            }
            "adds" | "choice-saves" | "take-the-queue" => {
                let (slower, faster) = match finding.message {
                    "adds" => (who[0], rival[0]),
                    "choice-saves" => (rival[0], who[0]),
                    _ => (named("generic"), named("queue")),
                };
                self.states(slower, Verdict::Slower, faster);
                assert_near(stated("share"), subject.time(slower) - subject.time(faster));
            }
            "adds-at-worst" => assert!(stated("share") > 0.0 && who[0].id != rival[0].id),
            "barely-shows" | "best-to-worst" => assert!(stated("share") >= 0.0),
            "choice-saves-nothing" => {
                let taught = subject.taught();
                for case in &taught {
                    assert!(
                        !taught
                            .iter()
                            .any(|other| subject.rivals().is_slower(case, other))
                    );
                }
            }
            "costs-are-small" | "costs-show" => {
                let highest = subject
                    .taught()
                    .into_iter()
                    .map(|it| subject.time(it))
                    .fold(0.0, f64::max);
                assert_near(stated("share"), highest);
                assert_eq!(finding.message == "costs-show", highest >= 1e9 / 6000.0);
            }
            "slowest-way" => others().for_each(|other| self.states(who[0], Verdict::Slower, other)),
            "avoid-when-large" => {
                who.iter()
                    .for_each(|case| self.states(case, Verdict::Slower, named("queue")));
            }
            "for-much-churn" => {
                assert_eq!(subject.sweep.workload.name, "churn");
                self.states_factor(subject, named("multicast"), stated("ratio"), named("trait"));
            }
            "stops" => {
                assert_near(stated("count"), Pauses::of(who[0]).unwrap().count.value);
                subject.it = who;
            }
            "stop-takes" => assert_near(stated("time"), usual_pause(subject.it[0]).value),
            "pool-because" => assert_near(stated("time"), usual_pause(named("allocate")).value),
            "pool-stops-range" => {
                let [least, most] = ["small", "large"].map(|end| {
                    usual_pause(
                        subject
                            .at(&size(finding, end).unwrap())
                            .case("allocate")
                            .unwrap(),
                    )
                });
                assert!(least.high < most.low);
                assert_eq!([stated("least"), stated("most")], [least.value, most.value]);
            }
            "stops-get-longer" | "stops-get-rarer" => {
                assert_eq!(subject.sweep.runtime.0, "mono-boehm");
                let figure = |pauses: &Pauses| match finding.message {
                    "stops-get-longer" => pauses.median().unwrap().value,
                    _ => -pauses.count.value,
                };
                let trend = Vec::from_iter(subject.pauses_without_a_pool().iter().map(figure));
                assert!(
                    trend.is_sorted() && trend[0] < trend[trend.len() - 1],
                    "{trend:?}"
                );
            }
            other => panic!("no rule checks the message {other}"),
        }
    }
}

fn usual_pause(case: &Case) -> Estimate {
    Pauses::of(case).unwrap().median().unwrap()
}
