//! Tests of `report`, `chart`, `export` and `gate` on the results of other tools.

use serde_json::json;

use crate::support::{Ended, Sandbox, assert_contains, assert_lacks};

const TIME: &str = "ns_per_frame";

/// A CSV file in which `Spawn` takes about `micros`, in nine samples, beside a frame rate.
fn table(micros: f64, frame_rate: u32) -> String {
    let mut text = format!("name,size,value,unit\nPools/Spawn,100,{frame_rate},fps\n");
    for step in -4..=4 {
        let sample = micros + f64::from(step) / 100.0;
        text += &format!("Pools/Spawn,100,{sample:.2},us\n");
    }
    text
}

fn benchmark_dotnet(method: &str, bytes: u64) -> String {
    let benchmark = json!({
        "Type": "Pools", "Method": method, "Parameters": "N=100",
        "Statistics": {"OriginalValues": [49.0, 50.0, 51.0], "N": 3, "Median": 50.0, "Mean": 50.0},
        "Memory": {"BytesAllocatedPerOperation": bytes, "TotalOperations": 1000},
    });
    json!({"Title": "Pools", "HostEnvironmentInfo": {}, "Benchmarks": [benchmark]}).to_string()
}

fn unity(test: &str, group: &str) -> String {
    let groups = json!([
        {"Name": "Time", "Unit": 2, "IncreaseIsBetter": false, "Samples": [2.0, 3.0, 4.0]},
        {"Name": group, "Unit": 8, "IncreaseIsBetter": true, "Samples": [60.0]},
    ]);
    json!({"Date": 1, "Player": {}, "Results": [{"Name": test, "SampleGroups": groups}]})
        .to_string()
}

fn report_of(content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("theirs", content);
    sandbox.run("report theirs --out out").exits(0);
    sandbox
}

fn gate_of(old: &str, new: &str) -> Ended {
    let sandbox = Sandbox::new();
    sandbox.write("old", old);
    sandbox.write("new", new);
    sandbox.run("gate --results new --baseline old --out out")
}

#[test]
fn a_figure_that_the_file_lacks_stays_empty() {
    let id = "Pools.Spawn(N=100)";
    let rows = report_of(benchmark_dotnet("Spawn", 368)).rows();
    assert_eq!(rows.number(id, TIME), 50.0);
    assert_eq!(rows.number(id, "bytes_per_frame"), 368.0);
    assert_eq!(rows.cell(id, "allocations_per_frame"), "");
}

#[test]
fn a_group_with_an_input_of_zero_has_all_its_inputs_in_one_chart() {
    // This is how criterion's `fib/0` is read: only a number above 0 is a size.
    let mut text = String::from("name,size,value,unit\nfib/0,,510,ns\n");
    for input in 1..10 {
        text += &format!("fib/n,{input},{},ns\n", 510 + 10 * input);
    }
    let chart = report_of(text).read("out/charts/fib-time.svg");
    for time in ["510\u{a0}ns", "550\u{a0}ns", "600\u{a0}ns"] {
        assert!(chart.contains(time), "{time}");
    }
}

#[test]
fn a_chart_of_ratios_names_a_time_that_is_too_uncertain_to_draw() {
    let sandbox = Sandbox::new();
    let close = "sort/a,1,100,ns\nsort/a,1,101,ns\nsort/b,1,200,ns\nsort/b,1,201,ns\n";
    let far_apart = "sort/c,1,100,ns\nsort/c,1,130,ns\n";
    sandbox.write(
        "theirs",
        format!("name,size,value,unit\n{close}{far_apart}"),
    );
    sandbox
        .run("chart theirs sort --reference a --out all.svg")
        .exits(2)
        .says("sort/c/1 has no ratio");
    sandbox
        .run("chart theirs sort/a sort/b --reference a --out two.svg")
        .exits(0);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = table(12.5, 60);
    let european = format!(
        "Results\r\n\r\n{}",
        clean.replace(',', ";").replace('.', ",")
    );
    let with_tabs = format!("\u{feff}{}", clean.replace(',', "\t"));
    let utf16: Vec<u8> = with_tabs
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    let expected = report_of(&clean);
    assert_eq!(expected.rows().number("Pools/Spawn/100", TIME), 12_500.0);
    for saved in [european.into_bytes(), with_tabs.into_bytes(), utf16] {
        let exported = report_of(saved).read("out/results.csv");
        assert_eq!(exported, expected.read("out/results.csv"));
    }
}

#[test]
fn our_own_table_gives_back_its_figures() {
    let first = report_of(include_str!("../../reports/paper-en/results.json"));
    let second = report_of(first.read("out/results.csv"));
    let (first, second) = (first.rows(), second.rows());
    for id in [
        "pool/steady-prefab/allocate/3000@mono-boehm",
        "state/patrol/boxed/300@mono-boehm",
    ] {
        for column in [TIME, "ns_low", "ns_high", "bytes_per_frame"] {
            assert_eq!(first.number(id, column), second.number(id, column));
        }
    }
}

#[test]
fn the_gate_allows_for_samples_that_were_not_taken_side_by_side() {
    let old = table(100.0, 60);
    gate_of(&old, &table(101.0, 60)).exits(0);
    gate_of(&old, &table(115.0, 60))
        .exits(0)
        .says("inconclusive");
    gate_of(&old, &table(150.0, 60))
        .exits(1)
        .says("Pools/Spawn/100");
}

#[test]
fn the_gate_fails_on_more_bytes() {
    let old = benchmark_dotnet("Spawn", 368);
    gate_of(&old, &benchmark_dotnet("Spawn", 360)).exits(0);
    gate_of(&old, &benchmark_dotnet("Spawn", 400))
        .exits(1)
        .says("bytes");
}

#[test]
fn the_gate_refuses_to_compare_two_tools() {
    let ended = gate_of(&table(0.05, 60), &benchmark_dotnet("Spawn", 0));
    ended.exits(2).says("from BenchmarkDotNet");
}

#[test]
fn a_rate_is_never_a_cost() {
    gate_of(&table(100.0, 30), &table(100.0, 120))
        .exits(0)
        .says("fps");
    let sandbox = report_of("name,size,value,unit\nSpawn,100,60,fps\nSpawn,200,30,fps\n");
    assert_eq!(sandbox.rows().cell("Spawn/100", TIME), "");
    assert_contains(&sandbox.read("out/index.html"), "higher is better");
    sandbox.run("chart theirs Spawn --out chart.svg").exits(2);
    let exported = sandbox.run("export theirs --format github-benchmark");
    assert_lacks(&exported.stdout, "60");
}

#[test]
fn a_file_that_we_cannot_read_is_told_what_it_looks_like_and_what_we_read() {
    let sandbox = Sandbox::new();
    sandbox.write("theirs.csv", "Method,Job,Mean\nSpawn,Default,50 ns\n");
    let ended = sandbox.run("report theirs.csv").exits(2);
    ended.says("looks like BenchmarkDotNet's CSV").says("Unity");
}

#[test]
fn names_with_markup_or_formulas_stay_text_in_every_output() {
    const NAME: &str = "=1+<img src=x onerror=alert>[a](b)|\u{1b}[2J";
    let tables = format!("name,size,value,unit\n{NAME},{NAME},1,ms\n{NAME},{NAME},1,{NAME}\n");
    for file in [tables, benchmark_dotnet(NAME, 1), unity(NAME, NAME)] {
        let sandbox = report_of(&file);
        sandbox.write("older", format!("{file}\n"));
        let mut printed = String::new();
        for command in [
            "report theirs --out again",
            "chart theirs * --out out/chart.svg",
            "export theirs --format bencher",
            "gate --results theirs --baseline older --out out/gate",
        ] {
            printed += &sandbox.run(command).exits(0).stdout;
        }
        assert_lacks(&printed, "\u{1b}");

        for (path, bytes) in sandbox.files("out") {
            let text = String::from_utf8_lossy(&bytes);
            match path.extension().and_then(|ending| ending.to_str()) {
                Some("html" | "svg" | "xml") => assert_lacks(&text, "<img"),
                Some("md") => {
                    // What lies between backticks is code, which Markdown shows as it is.
                    let prose: String = text.split('`').step_by(2).collect();
                    assert_lacks(&prose.replace("\\<", ""), "<img");
                    assert_lacks(&prose, "[a](b)");
                }
                Some("csv") => {
                    let mut cells = text.split([',', '"', '\n']);
                    assert!(!cells.any(|cell| cell.starts_with('=')), "{text}");
                }
                _ => {}
            }
        }
        assert_contains(&sandbox.read("out/index.html"), "&lt;img");
    }
}

#[test]
fn a_logarithmic_axis_holds_a_value_whose_interval_reaches_zero() {
    let mut table = String::from("name,size,value,unit\n");
    for size in [10, 1000] {
        table += &format!("sort,{size},1,ms\nsort,{size},3,ms\nsort,{size},9,ms\n");
    }
    let sandbox = report_of(table);
    assert_eq!(sandbox.rows().number("sort/10", "ns_low"), 0.0);
    sandbox.run("chart theirs sort --out chart.svg").exits(0);
    assert_contains(&sandbox.read("chart.svg"), "\n3\u{a0}ms\n");
}

/// Gates one benchmark's times against an earlier file's. Each is given as its samples, in µs.
fn gate_samples(old: [u32; 2], new: [u32; 2]) -> Ended {
    let sandbox = Sandbox::new();
    for (file, [first, second]) in [("old.csv", old), ("new.csv", new)] {
        let table = format!("name,value,unit\nsort,{first},us\nsort,{second},us\n");
        sandbox.write(file, table);
    }
    sandbox.run("gate --results new.csv --baseline old.csv --strict")
}

#[test]
fn a_large_slowdown_fails_even_if_the_old_times_interval_reaches_zero() {
    gate_samples([100, 115], [1000, 1001])
        .exits(1)
        .says("(at least +");
}

#[test]
fn a_large_gain_passes_even_if_the_new_times_interval_reaches_zero() {
    gate_samples([1000, 1001], [100, 115]).exits(0);
    gate_samples([100, 115], [0, 0]).exits(0);
}

#[test]
fn two_times_whose_intervals_reach_zero_are_inconclusive() {
    gate_samples([100, 115], [100, 116])
        .exits(2)
        .says("Inconclusive");
}
