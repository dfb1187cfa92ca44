using System;
using System.Diagnostics;

namespace Patterns.Player
{
    /// Times a stretch of play as one total, so that the collector's share is in it.
    public sealed class Window
    {
        /// Frames are played in batches of about this many nanoseconds, with one clock reading each.
        const long BatchNanos = 5000;
        const long Millisecond = 1000000;
        const long Shortest = 4 * Millisecond, LongestWait = 60 * Millisecond, Longest = 3000 * Millisecond;
        const int MostPauses = 2000;
        static readonly double NanosPerTick = 1e9 / Stopwatch.Frequency;
        /// Keeps the runtime from seeing that the garbage made here is unused.
        public static object Litter;

        public long Frames, Nanos;
        public int Collections;
        /// The frame and the nanoseconds of each collection. A longer frame with none is no pause.
        public readonly long[] Pauses = new long[2 * MostPauses];

        readonly Simulation simulation;
        readonly long cycle;
        long batch = 1;
        bool allocates;

        public static long Now() => (long)(Stopwatch.GetTimestamp() * NanosPerTick);

        /// Plays until the code is compiled, and learns how long a frame takes and whether it allocates.
        public Window(Simulation simulation, long cycle)
        {
            this.simulation = simulation;
            this.cycle = cycle;
            Play(0, Millisecond);
            long held = GC.GetTotalMemory(false);
            Play(0, Millisecond);
            allocates = Collections > 0 || GC.GetTotalMemory(false) != held;
            batch = Math.Max(1, BatchNanos * Frames / Nanos);
            // Whole batches must be able to end with a cycle.
            if (cycle > 1) while (cycle % batch != 0) batch--;
        }

        /// Plays `frames` from just after a full collection, as after loading a level.
        public void PlayFrames(long frames)
        {
            while (frames % batch != 0 || cycle > 1 && cycle % batch != 0) batch--;
            GC.Collect();
            Play(frames, 0);
        }

        /// Plays from the end of one collection to the end of another, so that each is paid for in full.
        /// Where they are very far apart it stops without one: their share is then too small to show.
        public void PlayBriefly()
        {
            GC.Collect();
            // Memory that is used for the first time is slow, so the collector's free room is used once.
            for (int seen = GC.CollectionCount(0); allocates && GC.CollectionCount(0) == seen;) Litter = new byte[1000];
            Play(0, Shortest);
        }

        void Play(long leastFrames, long leastNanos)
        {
            bool waits = allocates && leastFrames == 0;
            int seen = GC.CollectionCount(0);
            long start = Now(), last = start, paused = 0, cycleOfPause = -1;
            Frames = Collections = 0;
            while (true)
            {
                for (long i = 0; i < batch; i++) simulation.Frame();
                long now = Now();
                int count = GC.CollectionCount(0);
                Frames += batch;
                for (int i = seen; i < count && Collections < MostPauses; i++, Collections++)
                {
                    Pauses[2 * Collections] = Frames - 1;
                    paused += Pauses[2 * Collections + 1] = (now - last) / (count - seen);
                    cycleOfPause = (Frames - 1) / cycle;
                }
                seen = count;
                last = now;
                Nanos = now - start;
                if (Collections == MostPauses || Nanos > Longest && Frames % cycle == 0) break;
                if (Frames < leastFrames || Nanos < leastNanos || cycle > 1 && Frames % cycle != 0) continue;
                if (!waits || cycleOfPause >= (Frames - batch) / cycle || Nanos > LongestWait) break;
            }
            // A pause is what the collection added to its batch.
            long ordinary = (Nanos - paused) / Math.Max(1, Frames / batch - Collections);
            for (int i = 0; i < Collections; i++) Pauses[2 * i + 1] = Math.Max(1, Pauses[2 * i + 1] - ordinary);
        }
    }
}
