# Whole messages, in Fluent. A list also comes as $NAME-count, and a noun as $NAME-plural.

## Lists, sizes and figures

seconds = { $count } seconds
minutes = { $count } minutes
under-the-step = under the clock's step of { $step }
prose = { $text }

## Who is fastest

only-some-ran = Only { $ran } of the { $all } main variants were run.
only-these-sizes = This run measured only { $sizes }.
fastest-of-the-rest = Beyond what courses teach, { $who } is { $ratio } as fast as { $rival }.

## One workload

dropped = At { $size }, { $who } dropped { $share } of { $operation-plural }, and so { $who-count ->
    [1] is
   *[other] are
} not ranked.
stops = With { $size } and { $who }, the collector stops the game { $count-count ->
    [1] once
   *[other] { $count } times
} in { $play }.
stop-takes = A usual stop takes { $time } (95% interval: { $interval }).
stop-drops-frames = The longest, { $time }, is more than a whole frame.
never-stops = With { $who } it never does in { $play }.
none-stops = With { $size } and { $who }, the collector never ran in { $play }.
in-a-scene = That is among { $objects } other live objects. Give your own number with `scene_objects` in a scenario, or `--scene-objects` for a trace.
threaded = At some sizes other threads work beside { $who }, and what they do cannot be counted.
unchecked = The answer of { $who } is unchecked where no rival did the same work.
grows-not = constant
grows-linearly = grows in step with the size
grows-quadratically = grows with the square of the size
grows-somehow = rises
grows-unclear = unclear
growth-from-times = { $curve } (by time, which the CPU's cache affects too)
overtakes = { $rival }, between { $from } and { $to }

## What to use

runs-short = From { $size }, { $who } { $who-count ->
    [1] drops
   *[other] drop
} { $operation-plural }. Raise the capacity, or take a pool that grows.
question-pool = Which bullet pool?
question-state = Boxed or reused states?
question-event = Closures or traits for events?
topic-pool = Bullet pools
topic-state = State objects
topic-event = Event listeners
choose = Use { $advice }.
choose-and-avoid = Use { $advice }; { $laggards }.
choose-any = At { $size }, none of these is shown to be faster than another.
use-for-both = { $who } for speed and no garbage
use-for-speed = { $who }
use-for-speed-or = { $who } for speed, or { $other } for no garbage
far-behind = { $who } { $who-count ->
    [1] falls
   *[other] fall
} far behind
pair-use = { $garbage ->
    [less] Use { $who }: they make no garbage, and are { $speed }.
   *[unsaid] Use { $who }: they are { $speed }.
}
pair-depends = { $garbage ->
    [less] It depends: { $who } make no garbage, and are { $speed }.
   *[unsaid] It depends: { $who } are { $speed }.
}
pair-either = Use either: { $who } and { $rival } are { $speed }.
pair-undecided = This run cannot tell whether { $who } or { $rival } are faster.
neither-makes-garbage = Neither makes garbage.
pools-make-no-garbage = Without a pool each shot makes garbage, and with any of these pools none does.
speed-faster = faster
speed-slower = slower
speed-same = about as fast
speed-open = too close to call
speed-both = { $first }, but { $second }
speed-when = { $speed } { $when }
speed-in-two = { $first }, and { $second }
speed-cell = { $speed }
reach-from = { $what } from about { $sizes }
reach-up-to = { $what } up to about { $sizes }
reach-at = { $what } at { $sizes }
when-calm = when states seldom change
when-twitchy = when states change often
when-alike = with one kind of listener
when-mixed = with several kinds of listener
size-and-when = { $size }, { $when }
faster-still = At { $size }, { $who } is faster still.
faster-still-untaught = Beyond what courses teach, { $who } is faster still.
collector-stops = With { $who }, the garbage collector stops the game from time to time.
barely-shows = Up to { $size }, the charted ways differ by under { $bar } of a frame at 60 fps.
shows = At { $size }, { $who } would take a noticeable share of a frame.
may-show = At { $size }, this run cannot tell whether the choice shows.
familiar-pool-allocate = no pool (new each shot)
    .in-a-sentence = no pool
familiar-pool-array = array pool
    .in-a-sentence = the array pool
familiar-pool-list = list pool
    .in-a-sentence = the list pool
familiar-pool-queue = fixed queue pool
    .in-a-sentence = the queue pool
familiar-pool-generic = our ObjectPool<T>
    .in-a-sentence = a pool like Unity’s `ObjectPool<T>`
familiar-pool-growing-queue = growing queue
    .in-a-sentence = a growing queue
familiar-pool-packed = packed pool
    .in-a-sentence = the packed pool
familiar-state-boxed = boxed (new each time)
    .in-a-sentence = boxed states
familiar-state-reused = reused
    .in-a-sentence = reused states
familiar-state-enum = switch
    .in-a-sentence = a `switch` on an enum
familiar-state-delegate = delegate states
    .in-a-sentence = a delegate for each state
familiar-state-statig = statig library
    .in-a-sentence = the `statig` library
familiar-event-closure = closures (delegates)
    .in-a-sentence = closures (delegates)
familiar-event-trait = traits (interfaces)
    .in-a-sentence = traits (interfaces)
familiar-event-multicast = C# event
    .in-a-sentence = a C# `event`
familiar-event-enum = enum of listeners
    .in-a-sentence = an enum of listeners

## Claims and questions

confirmed = confirmed
refuted = refuted
holds-at = holds in { $workload } at { $sizes }
fails-at = does not hold in { $workload } at { $sizes }
depends = only { $places }
anywhere = { "" }
in-that-workload = { $place }
within-workload = in { $workload }
place-steady = with plain bullets
place-steady-prefab = with costly objects
place-fire-return = when objects are just taken and returned
undecided = undecided
in-part = { $verdict } in what was run
yes = yes
no = no
times-the-time = { $ratios } the time
too-close = too close to call
level = within 5%
judged-on = { $workload } at { $sizes }
takes-against = { $workload }: { $who } ÷ { $rival } = { $ratios }
figure-against = { $workload } at { $size }, { $what }: { $who } { $own }, { $rival } { $other }
over-the-bar = above { $bar } at { $sizes }
near-the-bar = too near { $bar } to call at { $sizes }
under-the-bar = below { $bar } at { $sizes }
costs = { $workload } at { $size }: { $who } ÷ { $rival } = { $ratio }
costs-less = { $workload } at { $size }: { $rival } ÷ { $who } = { $ratio }
that-adds = { $time } more, or { $share } of a frame
that-is-open = too close to call
best-to-worst = widest gap at { $size }: { $time }, or { $share } of a frame ({ $bar } counts as noticeable)
spike = worst frame at { $size }: { $who } { $time } ({ $share } of a frame), { $rival } { $other }

## Charts

axis-frame = Frame
axis-minutes = Minutes of play
axis-frame-time = Time of the frame
axis-live = Live objects
frame-budget = { $time }: one frame at 60 fps
legend-bursts = median { $usual }, p99 { $high }, worst { $worst }
legend-pauses = { $average } a frame on average, with { $count } { $count-count ->
    [1] stop
   *[other] stops
} of { $time }
legend-no-pause = { $average } a frame, and no stop
title-live-objects = Live objects over time
title-ratios = time as a multiple of { $name }, by size
title-by-size = { $what }, by size
choose-variants = Variants
main-variants = Main
title-frames = frame by frame at { $size }
title-pauses = frame times with { $size }
caption-pauses = Each spike is a frame in which the garbage collector ran. Other frames are drawn at their average. A line with no spike lies on the axis, and may hide another.

## Tables and the terminal

column-variant = Variant
column-ratio = Time over { $name }
column-against = Against { $name }
column-verdict = Verdict
column-growth = Cost per { $operation }, as the size grows
column-overtakes = Overtakes
column-evidence = Figures
column-dropped = Dropped, so not ranked
column-share = Share of a 60 fps frame
cell-faster = { $ratio } as fast
cell-slower = { $ratio } as long
table-key = ★ marks the lowest time at each size, and every variant shown to be within 5% of it. A question mark means that this run cannot tell.

## The report

report-title = Game design patterns, measured
key-charts = Shorter bars are better. A whisker or a band shows how far a time may be off (a 95% interval). A time without one is what the others were compared with.
key-frames = In a chart of single frames, each frame is its median over the repeats, so a spike is the game's own and not the system's. In a chart of pauses, each spike is a frame in which the garbage collector ran, and the other frames are drawn at their average.
scope-rust = Everything here was measured in Rust, which has no garbage collector. So it leaves out the main reason for a pool in Unity. To measure that, add `--runtime rust,mono-boehm`.
scope-no-twins = Everything here was measured in Rust, which has no garbage collector. These workloads have no version in C#.
scope-csharp = `mono-boehm` has the kind of garbage collector that Unity has. Nothing was measured in Unity itself.
all-figures = All figures
applies-to = Applies to
what-courses-teach = What courses teach
our-questions = More questions
source = Source
why = Why
parameters = Parameters
other-variants = Also measured, for comparison:
the-variants = The variants, and their code
not-shown = Limits
figure = Figure
with-this-scenario = With this saved under the scenario's file name:
method-answers = All variants play the same seeded script. Each must give the same checksum of what the game observed, before any is measured.
method-time = In Rust, criterion times the variants side by side. Each round is a fresh process with a new order.
method-allocations = Rust's allocations are counted in a pass of their own. Figures per frame leave out set-up, and the peak includes it.
method-instructions = callgrind counts Rust's instructions. They ignore caches and branch prediction, so they never rank variants.
method-csharp = In C#, each variant must give the checksum of its Rust twin. It is timed in a process of its own, with the garbage collector's share. A pause is what a collection added to its frame. Collections are counted in the frames played, whose number the tables give.
method-ratios = A ratio is the median over the rounds, and its 95% interval comes from their spread, with a little added for drift between runs. A close pair gets more rounds. A variant is faster or slower only if the whole interval is more than 5% from 1. It is the same if all of it is within 5%, and otherwise undecided.
limits-rust = C# and Unity were not measured. Rust has no garbage collector, so these figures say nothing about one.
limits-csharp = Unity itself was not measured. Nor was IL2CPP, which turns C# into C++ for most shipped games, and runs at another speed.
limits-incremental = By default, Unity spreads a collection over several frames. Here it runs in one. So expect similar work in Unity, but lower spikes.
limits-other-collector = This collector is not Unity's kind, and usually stops for far less time. The runtime `mono-boehm` has Unity's kind, but Debian and Ubuntu package it only for a Mono older than 6.14.
limits-instantiate = `Instantiate` and `Destroy` were not measured. They do work inside the engine that a plain `new` does not, and a pool avoids that work too.
limits-machine = The figures are from one machine, with nothing else in the game. An interval covers the noise of this machine, and not another CPU or a phone.
limits-build = Another build can move a small gap, since a tight loop's time depends on where its code lies in memory.
limits-capacity = The fixed pools had room for { $slots } times the bullets in flight. The times of the array and `List<T>` pools can change with that.
limits-design = Most patterns are taught for readable, loosely coupled code. No clock can judge that.

## A trace

trace-group = Group
trace-capacity = Capacity
trace-dropped = Shots dropped
trace-share = Share dropped
trace-memory = Memory held (kB)
trace-part = { $file }, where { $group },
trace-finding = { $subject } has { $spawns } spawns over { $frames } frames. At most { $peak } objects are live at once, first at frame { $at }, so a capacity of { $peak } never drops a shot. Play that is busier than this trace needs more.
trace-others = Of the { $groups } groups, none has a higher peak, and only this one was replayed. The table gives each its own capacity.
trace-note = Memory is that of { $pool } in Rust: { $bytes } bytes a slot, of which 24 are the object. Put in your own object's size.
trace-legend = Live objects, from frame { $frame } of the trace
trace-level = { $peak }: the capacity that never drops a shot

## The paper: headings, and other ways to write them in notes

paper-title = What do { $topics } cost?
paper-question = Question
paper-question-also = Questions, Introduction, Aim, Purpose
paper-method = Method
paper-method-also = Methods
paper-results = Results
paper-results-also = Result
paper-pool = Object pools
paper-pool-also = Pools, Pool, Object pool, Pools: the ordinary frame
paper-pauses = Object pools and GC spikes
paper-pauses-also = Pauses, Garbage collection, GC, GC spikes, Pools: garbage collection
paper-unity = Measured in the author's Unity
paper-unity-also = Unity
paper-state = States
paper-state-also = State, State machines
paper-event = Events
paper-event-also = Event, Observers
paper-strategy = Strategies
paper-strategy-also = Strategy
paper-platform = Input on several platforms
paper-platform-also = Platform, Platforms
paper-command = Commands
paper-command-also = Command
paper-replay = Replays
paper-replay-also = Replay
paper-singleton = Singletons
paper-singleton-also = Singleton
paper-shooter = A whole shooting game
paper-shooter-also = Shooter
paper-limits = Limits
paper-limits-also = Limitations
paper-conclusion = Conclusion
paper-conclusion-also = Conclusions
table = Table
listing = Listing
with-evidence = { $text } ({ $numbers }).

## The paper: topics and variants

noun-pool = object pools
noun-state = state objects
noun-event = events
noun-strategy = strategies
noun-platform = platform checks
noun-command = commands
noun-replay = replays
noun-singleton = singletons
noun-shooter = patterns in a whole game
name-of-own = { $name } (own code)
name-pool-allocate = `new` for each shot
about-pool-allocate = No pool. Each shot creates a bullet, which is then thrown away.
name-pool-array = array pool
about-pool-array = Each shot scans a fixed array for an inactive bullet.
name-pool-list = `List<T>`
about-pool-list = Each shot takes the first idle bullet, and the others move up.
name-pool-queue = `Queue<T>`
about-pool-queue = Idle bullets wait in a queue that is filled in advance.
name-pool-generic = `ObjectPool<T>`
about-pool-generic = An imitation of Unity's pool: a stack that creates a bullet when empty.
name-pool-growing-queue = growing queue
about-pool-growing-queue = A queue that adds 100 bullets when it runs low.
name-state-boxed = `new` each time
about-state-boxed = Each change of state creates a state object.
name-state-reused = state reuse
about-state-reused = Each agent creates its state objects once, and keeps them.
name-state-enum = `switch`
about-state-enum = An enum and a `switch`, with no state objects.
name-state-delegate = delegate state
about-state-delegate = A new state object for each change, run through a delegate.
name-event-closure = delegate list
about-event-closure = Listeners are delegates in a list.
name-event-trait = interface
about-event-trait = Listeners are observers in a list, called through an interface.
name-event-multicast = `event`
about-event-multicast = A C# `event`, with `+=` and `-=`.
name-strategy-boxed = `new` each time
name-strategy-shared = shared objects
name-platform-runtime = flag
name-platform-trait = interface
name-platform-compiled = `#if`
name-command-boxed = `new` each time
name-command-shared = shared objects
name-replay-snapshot = snapshots
name-replay-command-log = command log
name-singleton-lookup = search by name
name-singleton-lazy = static instance
name-singleton-generic = generic singleton
name-singleton-passed = passed reference
name-shooter-naive = beginner's game
about-shooter-naive = No pool, a new object for each state, and a search by name for the score.
name-shooter-textbook = textbook game
about-shooter-textbook = Queue pools, reused states, and a generic singleton for the score.

## The paper: question and method

question-intro = Game courses teach several ways to write { $topics }, and seldom show a measurement. This report asks what each way costs, and whether a player could notice. At 60 fps, a game has 16.7 ms for each frame.
question-csharp = There are two kinds of cost. One is the time of an ordinary frame. The other is garbage: objects that are no longer used. C# frees them with a garbage collector (GC), which stops the game while it works. That stop is called a GC spike.
question-rust = It measures the time of an ordinary frame, and the memory that each way allocates.
question-stand-in = The pools were measured outside Unity, where `new` stands in for `Instantiate`. It costs less than `Instantiate` and `Destroy` do, so in Unity a pool should save more than it does here.
question-real-instantiate = The real `Instantiate` was measured separately, in the author's Unity.
who-tool = The benchmark tool patternbench supplied the taught variants and the tests. It took the measurements, and generated the tables, the figures and the text.
who-author-ran = The author chose the settings and ran it.
who-author-wrote = The author wrote { $names }, chose the settings and ran the tool.
who-author-notes = Text with a line on its left is the author's own.
method-paper-answers = All variants played the same input, and had to give the same checksum of the game. Time and allocations were then measured after a warm-up.
method-paper-timing = Each comparison was repeated at least seven times, in a new order each time, and a figure is the median of the repeats.
method-paper-machine = The tests ran in { $runtimes }, on { $cpu } under { $system }.
method-paper-leading = Where a topic was measured in several of those, the text is about { $runtime }.

## The paper: results

results-intro = A ratio is a variant's time over the baseline's, with its 95% interval in brackets. A variant is called faster or slower only if that whole interval shows a gap of more than 5%, and the same only if it all lies within 5%. Otherwise it is undecided. That is judged before rounding. A cost under 1% of a frame is called small.
results-collections = Collections are scaled to ten minutes at 60 fps.
results-small-heap = A test with no other objects in the game has a small heap, which is collected often but quickly.
setting-steady = A gun keeps { $size } in flight. A frame moves them all, and fires new ones.
setting-steady-prefab = A gun keeps { $size } in flight. A frame moves them all, and fires new ones. In place of a prefab, each bullet is a plain object with four parts.
setting-larger = The test is repeated with { $size }.
setting-life = A bullet lives for { $frames } frames.
setting-patrol = Each of { $size } patrols, and chases a player who comes near. An agent changes its state about once in 50 frames.
setting-patrol-twitchy = In a second test, { $size } change state in every other frame.
setting-broadcast = The score changes once a frame, and { $size } of one kind are told.
setting-mixed = The score changes once a frame, and { $size } of three kinds are told.
setting-churn = In a second test, two of { $size } are replaced in each frame. Those two are new objects, whichever way is used.
setting-swap = Each of { $size } walks, runs or flies, and swaps to another way about once in four frames.
setting-input = The game asks whether the player fires, by button or by touch, with { $size }.
setting-immediate = Attacks, jumps and skills are made into commands and run at once, at { $size }.
setting-undo = In a second test, { $size } are also undone in reverse order, and redone.
setting-record = A battle of { $size } is played and recorded. Each unit gets about one order a second.
setting-playback = In a second test, the battle of { $size } is played back.
setting-score = The game's one score is used 20 times a frame, with { $size }.
setting-waves = A shooting game with no graphics is played, with { $size }.
setting-of-own = The test is the author's workload { $workload }, with { $size }.
method-paper-rust-alone = The tool has no C# for { $topics }, so there Rust was measured.
situation-steady = In steady fire
    .label = Steady fire
situation-steady-prefab = In steady fire
    .label = Steady fire
situation-scene = In long play
    .label = Long play
situation-patrol = When states seldom change
    .label = Rare changes
situation-patrol-twitchy = When states change often
    .label = Frequent changes
situation-broadcast = When no listener comes or goes
    .label = Fixed listeners
situation-mixed = When no listener comes or goes
    .label = Fixed listeners
situation-churn = When listeners come and go
    .label = Listeners come and go
situation-swap = When strategies are swapped
    .label = Swapping
situation-input = When input is polled
    .label = Polling
situation-immediate = When commands run at once
    .label = Run at once
situation-undo = When commands are undone and redone
    .label = Undo and redo
situation-record = While recording
    .label = Recording
situation-playback = While playing back
    .label = Playback
situation-score = When the score is used
    .label = Using the score
situation-waves = In the whole game
    .label = Whole game
in-workload = In { $workload }
table-variants = The variants of { $topic } that the tool supplied, with the lines that set each apart.
table-results = The cost of one frame, for { $topic }.
heading-way = Variant
heading-about = How it works
heading-code = Key code
heading-time = Time
heading-ratio = Ratio (95% interval)
heading-verdict = Verdict
heading-bytes = Bytes allocated
heading-collections = GCs in 10 min
caption-own-code = The author's own code, from { $file }, without its comments.
caption-topic = Time and allocated bytes per frame, for { $topic }. Shorter is better. Each group of bars has its own scale.
costs-are-small = { $situation }, with { $size }, the costs are small: up to { $share } of a frame.
costs-show = { $situation }, with { $size }, the cost shows: up to { $share } of a frame.
slowest-way = The slowest is { $who }.
intro-pauses = An average hides GC spikes. So a long test of up to ten minutes was played with { $who }.
intro-pauses-bullets = It keeps { $count } bullets in flight.
intro-pauses-scenes = It varies how many other objects the game has.
stops-get-longer = This collector visits every C# object that is in use, so its stops get longer as there are more.
stops-get-rarer = A larger heap has more free room, so stops get rarer.
title-pause-by-size = A usual spike with no pool, and their number
pause-and-count = { $time } × { $count }
paper-limits-rust = C# was not measured. Rust has no garbage collector, so these figures say nothing about one.
paper-limits-csharp = The tool measures C# outside Unity. Most shipped games are built with IL2CPP, which turns C# into C++ and runs at another speed.
paper-limits-other-collector = The garbage collector that was measured is not Unity's kind. It has generations, and usually stops for far less time than Unity's does.

## The paper: the author's Unity

unity-where = The author measured these in their own Unity ({ $facts }), with its Performance Testing package.
unity-our-test = The test came with patternbench, and covers only the variants in the table. It takes a number of real game objects, each with a rigid body and a collider, and gives them all back. It calls `DestroyImmediate`, since `Destroy` puts its work off until the clock has stopped.
unity-in-the-editor = They ran in the editor, which is slower than a built game.
unity-not-comparable = The method is not that of the other sections, so the times cannot be compared with theirs.
unity-bullets = { $count } bullets
unity-name-InstantiateAndDestroy = Instantiate and Destroy
unity-name-UnityObjectPool = `ObjectPool<T>`
unity-name-QueuePool = `Queue<T>`
heading-unity-time = Time
heading-unity-allocations = GC allocations
table-unity = The median run of each test in the author's Unity. The tests ran one after another, so a ratio's interval is widened by 10% at each end.
caption-unity = The time of one run of each test. Shorter is better. Each group of bars has its own scale.
unity-pool-is-faster = In the author's Unity, with { $count } bullets, `ObjectPool<T>` was { $ratio } as fast as `Instantiate` and `Destroy`: { $pool } against { $instantiate }.
unity-pool-is-slower = In the author's Unity, with { $count } bullets, `ObjectPool<T>` took { $ratio } as long as `Instantiate` and `Destroy`: { $pool } against { $instantiate }.
unity-no-gap = In the author's Unity, with { $count } bullets, neither `ObjectPool<T>` ({ $pool }) nor `Instantiate` and `Destroy` ({ $instantiate }) was shown to be faster.

## The paper: conclusion

use-a-pool = Keep bullets in a pool, since that prevents GC spikes.
pool-gains-little = A pool prevents GC spikes, but here they are small.
pool-because = With { $size } and no pool, the collector ran { $count-count ->
    [1] once
   *[other] { $count } times
} in { $play }. A usual spike took { $time }, or { $share } of a frame. With `Queue<T>` and `ObjectPool<T>` it never ran.
pool-among = That was among { $objects } other live objects.
pool-stops-range = Whether a player notices depends on the game: a spike took { $least } with { $small }, and { $most } with { $large }.
pool-saved-no-pause = With { $size }, this run does not show that a pool prevents GC spikes.
pool-question-open = Courses recommend a pool mainly to avoid GC spikes. This report did not measure those, so it cannot say whether a Unity game needs a pool for that reason.
no-pool-takes = { $situation }, with { $size }, a frame with no pool took { $time }.
own-takes = The author's { $who } gave the same results as the taught variants. { $situation }, with { $size }, it took { $time } a frame.
own-takes-again = { $situation }, with { $size }, it took { $time }.
own-allocates = It allocated { $amount } a frame.
own-allocates-nothing = It made no garbage.
pair-slower = Against { $rival }, that is { $ratio } as long.
pair-faster = Against { $rival }, that is { $ratio } as fast.
pair-level = Against { $rival }, that is within 5%.
pair-open = Against { $rival }, that is too close to call.
take-the-generic-pool = Among the taught pools, take `ObjectPool<T>`. It comes with Unity, and it never runs out of bullets. With { $size }, it had no cost over `Queue<T>` that was shown to reach { $bar } of a frame.
take-the-queue = Among the taught pools, take `Queue<T>`. With { $size }, it saved { $share } of a frame over `ObjectPool<T>`.
avoid-when-large = For many bullets avoid { $who }, which { $who-count ->
    [1] falls
   *[other] fall
} well behind a queue at { $size }: each shot scans or shifts more bullets in a larger pool.
choice-is-small = For { $topics }, the gaps in time are small, so choose what is easiest to read.
choice-shows = For { $topics }, the choice shows in the frame time.
choice-saves = { $situation }, with { $size }, the widest clear gap was { $time } ({ $share } of a frame), which { $who } saved over { $rival }.
choice-saves-nothing = { $situation }, with { $size }, no way was shown to be faster than another.
for-no-garbage = { $situation }, prefer { $who }, for no garbage.
for-much-churn = { $situation }, prefer an interface: `event` took { $ratio } as long.
