# Whole messages, in Fluent. A list also comes as $NAME-count, and a noun as $NAME-plural.

## Lists, sizes and figures

and = { $first } and { $last }
and-numbers = { $first } and { $last }
or = { $first } or { $last }
range = { $low } to { $high }
times = { $factor }×
quoted = “{ $name }”
verdict-reference = baseline
verdict-faster = faster
verdict-slower = slower
verdict-same = same
verdict-undecided = undecided

## Charts

log-scale = { $label } (log scale)
axis-input = Input
axis-ratio = { $what }, as a multiple of { $name }
the-reference = the baseline
workload-at = { $workload } at { $size }
against = { $what }, against { $name }
key-highest = A marker shows each line's highest point.
key-bands = Bands are 95% intervals.
key-bands-against = Bands are 95% intervals of the gap to { $name }, timed side by side.
key-whiskers = Whiskers are 95% intervals.
key-whiskers-against = Whiskers are 95% intervals of the gap to { $name }, timed side by side.
key-grey = Grey is ±5%; a whisker across its edge is undecided.
key-panels = Each panel has its own scale.
key-unpaired = Times from different runs are unpaired: a gap between runs may come from the machine.
key-runtimes = Different runtimes were not timed side by side.
key-workloads-differ = These runs played the workload with different settings.
measured-on = Measured in { $runtime } on { $cpu }.
unoptimised = UNOPTIMISED BUILD.
was-busy = The machine was busy.
caption-lower = { $what }; lower is better.

## Tables and the terminal

column-interval = 95% interval
column-benchmark = Benchmark
column-time = Time
column-allocations = Allocations
column-bytes = Bytes
column-peak-bytes = Peak heap
column-c-allocations = C allocations
column-instructions = Instructions
cell-dropped = dropped { $percent }%
failed = failed

## The report

figure = Figure
method-and-machine = Method and machine
this-run = This run
to-measure-again = To measure the same cases again:
debug-build = This is an unoptimised build, measured with `--allow-debug`. Its times and instruction counts say nothing about a release build.
busy = The machine was busy: other programs disturbed the timing of { $count } { $count-count ->
    [1] case
   *[other] cases
}, even when it was repeated. Such times may be too long, and their intervals are wider for it. Measure again when the machine is idle.
case-failed = { $id } failed and is not ranked: { $reason }.
more-failed = { $count } more cases failed; the tables name them.
fact-started = Started
fact-cpu = CPU
fact-system = System
fact-compiler = Compiler
fact-flags = Flags
fact-valgrind = valgrind
fact-version = patternbench
fact-commit = Commit
cpu-and-cores = { $cpu }, { $cores } logical cores
not-installed = not installed
not-recorded = not recorded

## A project's own benches

benches-title = Benchmarks of { $project }
benches-key = Figures are per iteration. A dash marks one that was not measured.
benches-method = Each time is the median over rounds in fresh processes, and its interval comes from their spread. Counts are of just the code that criterion times, once it is warm. The peak heap is the most that one iteration holds above what was held before it. Instructions are counted by callgrind, without the allocator's own. Nothing checks that two benchmarks do the same job, so none is ranked. The figures hold for this machine and this compiler.
no-group = Benchmarks in no group
lacks-counts = { $id } lacks some figures: { $reason }.
