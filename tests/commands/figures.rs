//! Tests of `chart`, with labels, panels and several runs.

use crate::support::{Sandbox, assert_contains, assert_lacks};

/// The reference run as `before/results.json`, and as another run in `after.json`.
fn two_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    let text = include_str!("../../reports/reference/results.json");
    sandbox.write("before/results.json", text);
    sandbox.write(
        "after.json",
        text.replacen("\"run\":", "\"run\":1,\"was\":", 1),
    );
    sandbox
}

#[test]
fn two_runs_are_named_and_said_to_be_unpaired() {
    let sandbox = two_runs();
    let chart = |files: &str| {
        sandbox
            .run(&format!(
                "chart {files} pool/steady/queue@rust pool/steady/list@rust --out a.svg --force"
            ))
            .exits(0);
        sandbox.read("a.svg")
    };
    let svg = chart("before/results.json after.json --label after.json=New");
    assert_contains(&svg, "queue (before)");
    assert_contains(&svg, "queue (New)");
    assert_contains(&svg, "unpaired");
    assert_lacks(&svg, "side by side");
    assert_eq!(chart("after.json after.json"), chart("after.json"));
}

#[test]
fn labels_stay_text_and_an_unknown_one_is_refused() {
    let sandbox = two_runs();
    let chart = "chart after.json pool/steady/queue/100@rust pool/steady/list/100@rust \
        --metric time,allocations --out a.svg";
    sandbox
        .run(&format!("{chart} --label qeueu=x"))
        .exits(2)
        .says("`qeueu`")
        .says("queue");
    sandbox
        .run(&format!("{chart} --axis log"))
        .exits(2)
        .says("always linear");
    sandbox
        .run(&format!(
            "{chart} --label queue=`Queue<T>`&=</svg> --language ko --theme dark"
        ))
        .exits(0);
    let svg = sandbox.read("a.svg");
    assert_eq!(svg.matches("`Queue&lt;T&gt;`&amp;=&lt;/svg&gt;").count(), 2);
    assert_contains(&svg, "프레임당 할당 횟수");
}
