//! The edits that connect copies of criterion and of a project to the probe.
//!
//! No edit moves a line, so panics and blame still name the right ones.

/// The packages that are criterion, or forks of it with the same `Bencher`.
pub const CRITERIA: [&str; 3] = [
    "criterion",
    "criterion2",
    "codspeed-criterion-compat-walltime",
];

/// The end of each benchmark program's main file. The compiler wrapper sets this `cfg` unless the
/// program turns out to have a global allocator of its own.
pub const BENCHMARK_ENDING: &str =
    "\n#[cfg(patternbench_system_allocator)] extern crate patternbench_system_allocator as _;\n";

/// `source` with each global allocator wrapped by the counting one, if it declares any.
pub fn count_allocators(source: &str) -> Option<String> {
    const ATTRIBUTE: &str = "global_allocator";
    let mut edited = String::new();
    let mut copied = 0;
    for (start, _) in source.match_indices(ATTRIBUTE) {
        let end = start + ATTRIBUTE.len();
        if is_attribute(&source[..start], &source[end..]) {
            edited += &source[copied..start];
            edited += "patternbench_attribute::counted_allocator";
            copied = end;
        }
    }
    (copied > 0).then(|| edited + &source[copied..])
}

/// Whether the word between `before` and `after` is an attribute: alone, or in a `cfg_attr`.
fn is_attribute(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    if line.trim_start().starts_with("//") {
        return false;
    }
    let Some((_, inside)) = before.rsplit_once("#[") else {
        return false;
    };
    let inside = inside.trim();
    let is_conditional =
        inside.starts_with("cfg_attr") && inside.ends_with(',') && !inside.contains(']');
    (inside.is_empty() || is_conditional) && after.trim_start().starts_with([']', ')', ','])
}

/// criterion's `benchmark_group.rs`, with each benchmark handed to the probe.
/// `None` if this version lacks the expected text.
pub fn serve_benchmarks(source: &str) -> Option<String> {
    const ANCHOR: &str = "self.any_matched |= do_run;";
    // criterion's own code after this is never compiled, so the probe's is the only way to the closure.
    const HAND_OVER: &str = "if do_run { \
            let size = ::std::mem::size_of_val(&f); \
            let mut function = Function::new(f); \
            let measurement = &self.criterion.measurement; \
            ::patternbench_probe::serve(id.id(), &self.throughput, size, input, || function.test(measurement, input)); \
        } \
        self.all_ids.push(id); \
        return; ";
    let has_expected_text = source.contains(ANCHOR) && source.contains("self.throughput");
    // This closure wraps the user's. If it borrowed that, it would seem to have captured a variable.
    let source = source.replace(", |b, _| f(b))", ", move |b, _| f(b))");
    has_expected_text.then(|| source.replacen(ANCHOR, &format!("{HAND_OVER}{ANCHOR}"), 1))
}

/// criterion's `macros.rs`, with each function of a group called by the probe. In a version that
/// lacks the expected text, they all count as part of `main`.
pub fn call_group_functions(source: &str) -> String {
    const CALL: &str = "$target(&mut criterion);";
    let by_the_probe = format!("::patternbench_probe::call_group_function(|| {{ {CALL} }});");
    source.replace(CALL, &by_the_probe)
}

/// One of criterion's files, with its clock replaced by [the probe's](crate::clock).
pub fn use_the_probes_clock(source: &str) -> String {
    const CLOCK: &str = "::patternbench_probe::clock";
    // The conversion does nothing, but keeps the file's import of `Instant` in use.
    let mut edited = source.replace("Instant::now()", &format!("Instant::from({CLOCK}::now())"));
    for start in ["time_start", "i"] {
        let call = format!(" {start}.elapsed()");
        edited = edited.replace(&call, &format!(" {CLOCK}::since(&{start})"));
    }
    edited
}

/// criterion's `bencher.rs`, with each method's body run by a `Sampler`, and with the probe told
/// when the clock starts and stops. `None` if this version lacks the expected text.
pub fn sample_in_bencher(source: &str) -> Option<String> {
    // Each hook is one call in place of one of criterion's, so the routine is compiled as it was.
    const HOOKS: &str = "
        mod patternbench_probe_hooks {
            use crate::measurement::Measurement;
            #[inline(never)]
            pub fn start<M: Measurement>(measurement: &M) -> M::Intermediate {
                let started = measurement.start();
                ::patternbench_probe::start();
                started
            }
            #[inline(never)]
            pub fn end<M: Measurement>(measurement: &M, started: M::Intermediate) -> M::Value {
                ::patternbench_probe::end();
                measurement.end(started)
            }
        }";
    let edited = loop_over_samples(&use_the_probes_clock(source))?;
    let edited = call_hook(&edited, "start")?;
    Some(call_hook(&edited, "end")? + HOOKS)
}

/// Each `Bencher` method begins by setting `iterated`. The rest of its block becomes a loop.
fn loop_over_samples(source: &str) -> Option<String> {
    const ANCHOR: &str = ".iterated = true;";
    let mut edited = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest.split_once(ANCHOR) {
        let bencher = last_path(before);
        let (body, remainder) = after.split_at(end_of_block(after)?);
        let method = if body.contains(&format!("routine({bencher}.iters)")) {
            "Custom"
        } else if body.contains("setup") {
            "Batched"
        } else {
            "Plain"
        };
        edited += &format!(
            "{before}{ANCHOR} \
            let mut sampler = ::patternbench_probe::Sampler::new(\
                ::patternbench_probe::protocol::Method::{method}, \
                ::std::any::type_name::<M>(), \
                {bencher}.iters); \
            while let Some(iters) = sampler.next({bencher}.measurement.to_f64(&{bencher}.value)) {{ \
                {bencher}.iters = iters; {body} }}"
        );
        rest = remainder;
    }
    (!edited.is_empty()).then(|| edited + rest)
}

/// Turns each `X.measurement.start(` into a call of the hook `start`, and likewise for `end`.
fn call_hook(source: &str, hook: &str) -> Option<String> {
    let anchor = format!(".measurement.{hook}(");
    let mut edited = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest.split_once(&anchor) {
        let bencher = last_path(before);
        edited += &before[..before.len() - bencher.len()];
        edited += &format!("patternbench_probe_hooks::{hook}({bencher}.measurement, ");
        rest = after;
    }
    (!edited.is_empty()).then(|| edited + rest)
}

/// The variable or field that `code` ends with, such as `self.bencher`.
fn last_path(code: &str) -> &str {
    let is_outside = |letter: char| !letter.is_alphanumeric() && !"_.".contains(letter);
    code.rsplit(is_outside).next().unwrap_or_default()
}

/// The offset of the brace that closes the block which `code` starts inside.
fn end_of_block(code: &str) -> Option<usize> {
    let mut depth = 0;
    for (offset, letter) in code.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => return Some(offset),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocator_is_found_however_its_attribute_is_written() {
        for attribute in [
            "#[global_allocator]",
            "#[cfg(unix)] #[ global_allocator ]",
            "#[cfg_attr(all(unix, feature = \"fast\"), global_allocator)]",
            "#[cfg_attr(\n    unix,\n    global_allocator,\n)]",
        ] {
            let source = format!("{attribute}\nstatic HEAP: System = System;");
            let edited = count_allocators(&source).unwrap();
            assert!(edited.contains("counted_allocator"), "{attribute}");
            assert_eq!(edited.lines().count(), source.lines().count());
        }
    }

    #[test]
    fn a_comment_a_feature_or_a_name_is_no_allocator() {
        for source in [
            "//! #[global_allocator]",
            "#[cfg(feature = \"global_allocator\")]",
            "#[cfg_attr(global_allocator, inline)]",
            "#[inline] fn f() { g(1, global_allocator) }",
        ] {
            assert_eq!(count_allocators(source), None, "{source}");
        }
    }

    #[test]
    fn an_unknown_criterion_is_left_alone() {
        assert_eq!(serve_benchmarks("fn run_bench() {}"), None);
        assert_eq!(
            sample_in_bencher("fn iter(&mut self) { self.iterated = true; }"),
            None
        );
    }
}
