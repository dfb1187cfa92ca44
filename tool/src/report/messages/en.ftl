# A value that is a list also comes as $NAME-count. Words from the suite also come as $NAME-plural.

## Lists and sizes

and = { $first } and { $last }
or = { $first } or { $last }
range = { $low } to { $high }
sizes = { $sizes } { $unit }
under-the-step = under the clock's step of { $step }
prose = { $text }

## Who is fastest

see-the-table = See the table.
takes = At { $size }, { $who } takes { $time } a frame.
only-some-ran = Only { $ran } of the { $all } variants were run.
fastest = At { $size }, { $who } is fastest, at { $time } a frame.
lowest = At { $size }, { $who } has the lowest time, { $time } a frame.
level-with-it = { $who } { $who-count ->
    [1] is
   *[other] are
} within 5% of it.
may-be-level = This run cannot tell whether { $who } { $who-count ->
    [1] is
   *[other] are
} slower.
slowest = { $who } takes { $share } of a 60 fps frame, and { $ratio } as long as { $best }.
faster-in-a-group = The { $group } { $who } takes { $ratio } as long as { $rival }.
are-faster = Faster than that: { $who }.
are-level = Within 5% of that: { $who }.
are-open = Too close to call: { $who }.
are-slower = Slower: { $who }.

## One workload

dropped = At { $size }, { $who } dropped { $share } of { $operation-plural }, and so { $who-count ->
    [1] is
   *[other] are
} not ranked.
allocates = At { $size }, { $who } { $who-count ->
    [1] makes
   *[other] each make
} { $count } allocations a frame.
none-allocates = At { $size }, no variant allocates during a frame.
others-do-not-allocate = The others make none.
do-not-allocate = A frame allocates nothing in { $who }.
threaded = At some sizes other threads work beside { $who }, and what they do cannot be counted.
unchecked = The answer of { $who } is unchecked where no rival did the same work.
grows-not = The cost per { $operation } is constant for { $who }.
grows-linearly = The cost per { $operation } grows in step with the size for { $who }.
grows-quadratically = The cost per { $operation } grows with the square of the size for { $who }.
grows-somehow = The cost per { $operation } rises for { $who }, by no curve that these sizes can name.
grows-unclear = These sizes do not show how the cost per { $operation } grows for { $who }.
growth-from-times = For { $who } that comes from times, which a cache can bend, and not from instructions.
overtakes = { $who } overtakes { $rival } between { $from } and { $to }.
more-overtake = Other pairs that cross: { $count }.
worst-frames = From a new start at { $size }, the worst frame ranges from { $low } ({ $calmest }) to { $high } ({ $spikiest }), which is { $share } of a 60 fps frame.

## What to use

runs-short = From { $size }, { $who } { $who-count ->
    [1] drops
   *[other] drop
} { $operation-plural }: raise the capacity, or take a variant that grows.
use-at = For speed in { $workload } at { $size }, use { $who }.
use-from = For speed in { $workload } from { $size } up, use { $who }.
use-for-no-garbage = To make no garbage, use { $who }.
faster-still = In { $workload }, these are faster still: { $who }.
faster-still-in-a-group = If you can use a { $group } variant, these are faster still: { $who }.
barely-shows = Up to { $size } the choice barely shows: the slowest that was ranked adds { $share } of a frame.
adds = At { $size }, { $who } adds { $share } of a frame.
adds-at-worst = At { $size }, { $who } adds { $share } of a frame at its worst.

## Claims and questions

confirmed = confirmed
refuted = refuted
depends = depends
undecided = undecided
yes = yes
no = no
times-the-time = { $ratios } the time
too-close = too close to call
level = within 5%
judged-on = { $workload } at { $sizes }
takes-against = In { $workload }, { $who } takes { $ratios } as long as { $rival }.
figure-against = In { $workload } at { $size }, the figure for { $what } is { $own } with { $who } and { $other } with { $rival }.
over-the-bar = That is more than { $bar } times as much at { $sizes }.
near-the-bar = It is too near { $bar } times to call at { $sizes }.
under-the-bar = It is less than { $bar } times as much at { $sizes }.
costs = In { $workload } at { $size }, { $who } takes { $ratio } as long as { $rival }.
that-adds = That is { $time } more, or { $share } of a frame.
that-is-open = That is too close to call.
best-to-worst = The gap from { $best } to { $worst } is { $time }, or { $share } of a frame. We call { $bar } noticeable.
spike = At { $size }, the worst frame of { $who } takes { $time }, or { $share } of a 60 fps frame. That of { $rival } takes { $other }.
