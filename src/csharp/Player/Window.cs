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
        const long Shortest = 4 * Millisecond, LongestWait = 100 * Millisecond, Longest = 3000 * Millisecond;
        const int MostPauses = 2000;
        static readonly double NanosPerTick = 1e9 / Stopwatch.Frequency;
        /// Keeps the runtime from seeing that the garbage made here is unused.
        public static object Litter;

        /// The frame and the nanoseconds of each collection. A longer frame with none is no pause.
        readonly long[] pauses = new long[2 * MostPauses];
        readonly Simulation simulation;
        readonly long cycle;
        long batch = 1, frames, nanos, mark;
        int collections;
        bool allocates, isCutShort;

        public static long Now() => (long)(Stopwatch.GetTimestamp() * NanosPerTick);

        /// Plays until the code is compiled, and learns how long a frame takes and whether it allocates.
        public Window(Simulation simulation, long cycle)
        {
            this.simulation = simulation;
            this.cycle = cycle;
            Play(0, Millisecond);
            mark = Mark();
            Play(0, Millisecond);
            allocates = Mark() != mark;
            batch = Math.Max(1, BatchNanos * frames / nanos);
            // Whole batches must be able to end with a cycle.
            if (cycle > 1) while (cycle % batch != 0) batch--;
            // As after loading a level.
            GC.Collect();
        }

        /// A number that changes as memory is allocated. Each runtime moves at least one of its parts.
        static long Mark() => GC.GetTotalMemory(false) + GC.GetAllocatedBytesForCurrentThread() + GC.CollectionCount(0);

        /// The frames and nanoseconds that were played; 1 if they tell how often the collector runs;
        /// and then the frame and nanoseconds of each pause.
        public ulong[] Figures()
        {
            var figures = new ulong[3 + 2 * collections];
            figures[0] = (ulong)frames;
            figures[1] = (ulong)nanos;
            figures[2] = isCutShort ? 0ul : 1ul;
            for (int i = 3; i < figures.Length; i++) figures[i] = (ulong)pauses[i - 3];
            return figures;
        }

        public void PlayFrames(long count)
        {
            while (count % batch != 0 || cycle > 1 && cycle % batch != 0) batch--;
            Play(count, 0);
        }

        /// Plays from the end of one collection to the end of another, so that each is paid for in full.
        /// Where they are very far apart it stops without one: their share is then too small to show.
        public void PlayBriefly()
        {
            // Another process has had the caches.
            for (long end = Now() + Millisecond / 2; Now() < end;) simulation.Frame();
            // Memory that is used for the first time is slow, so the collector's free room is used once.
            for (int seen = GC.CollectionCount(0); allocates && GC.CollectionCount(0) == seen;) Litter = new byte[1000];
            mark = Mark();
            Play(0, Shortest);
            // It allocates too little to have shown before.
            if (!allocates && Mark() != mark)
            {
                allocates = true;
                PlayBriefly();
            }
            isCutShort = allocates && collections == 0;
        }

        void Play(long leastFrames, long leastNanos)
        {
            bool waits = allocates && leastFrames == 0;
            int seen = GC.CollectionCount(0);
            long start = Now(), last = start, paused = 0, cycleOfPause = -1;
            frames = collections = 0;
            while (true)
            {
                for (long i = 0; i < batch; i++) simulation.Frame();
                long now = Now();
                int count = GC.CollectionCount(0);
                frames += batch;
                for (int i = seen; i < count && collections < MostPauses; i++, collections++)
                {
                    pauses[2 * collections] = frames - 1;
                    paused += pauses[2 * collections + 1] = (now - last) / (count - seen);
                    cycleOfPause = (frames - 1) / cycle;
                }
                seen = count;
                last = now;
                nanos = now - start;
                if (collections == MostPauses || nanos > Longest && frames % cycle == 0) break;
                if (frames < leastFrames || nanos < leastNanos || cycle > 1 && frames % cycle != 0) continue;
                if (!waits || cycleOfPause >= (frames - batch) / cycle || nanos > LongestWait) break;
            }
            // A pause is what the collection added to its batch.
            long ordinary = (nanos - paused) / Math.Max(1, frames / batch - collections);
            for (int i = 0; i < collections; i++) pauses[2 * i + 1] = Math.Max(1, pauses[2 * i + 1] - ordinary);
        }
    }
}
