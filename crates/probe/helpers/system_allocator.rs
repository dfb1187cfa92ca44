//! The global allocator of a benchmark program that declares none: the system's, counted.

static SYSTEM: std::alloc::System = std::alloc::System;

patternbench_probe::count_allocator!(SYSTEM);
