using System;

namespace Patterns.Player
{
    /// Times a simulation in two ways. Short samples give the cost of an ordinary frame. One long
    /// stretch gives the collector's pauses, and so its share.
    public sealed class Window
    {
        /// A stretch is played in batches of about this many nanoseconds, with one clock reading each.
        const long BatchNanos = 5 * Clock.Microsecond;
        /// How often a stretch asks whether it has been off the CPU, which takes a system call.
        const long WatchNanos = 200 * Clock.Microsecond;
        const long SampleNanos = 200 * Clock.Microsecond;
        /// A sample holds whole cycles. A workload whose cycle takes longer than this gets no short samples.
        const long LongestSample = 2 * Clock.Millisecond;
        const long Shortest = 2 * Clock.Millisecond, LongestWait = 100 * Clock.Millisecond, Longest = 3000 * Clock.Millisecond;
        const int MostPauses = 2000;
        /// Keeps the runtime from seeing that the garbage made here is unused.
        public static object Litter;

        /// The frames of a short sample, or 0 if there can be none.
        public readonly long SampleFrames;

        /// The frame and the nanoseconds of each collection. A longer frame with none is no pause.
        readonly long[] pauses = new long[2 * MostPauses];
        readonly Simulation simulation;
        readonly long cycle;
        long batch = 1, frames, mark;
        /// The stretch's time on the CPU, and the time that its ordinary frames lost to other programs.
        long nanos, lost;
        int collections;
        bool allocates, isCutShort;

        /// Plays until the code is compiled, and learns how long a frame takes and whether it allocates.
        public Window(Simulation simulation, long cycle)
        {
            this.simulation = simulation;
            this.cycle = cycle;
            Play(0, Clock.Millisecond);
            mark = Mark();
            Play(0, Clock.Millisecond);
            allocates = Mark() != mark;
            batch = Math.Max(1, BatchNanos * frames / nanos);
            // Whole batches must be able to end with a cycle.
            if (cycle > 1) while (cycle % batch != 0) batch--;
            long cycleNanos = Math.Max(1, nanos * cycle / frames);
            if (cycleNanos <= LongestSample) SampleFrames = cycle * Math.Max(1, SampleNanos / cycleNanos);
            // As after loading a level.
            GC.Collect();
            LitterUntilACollection();
        }

        /// A number that changes as memory is allocated. Each runtime moves at least one of its parts.
        static long Mark() => GC.GetTotalMemory(false) + GC.GetAllocatedBytesForCurrentThread() + GC.CollectionCount(0);

        /// Memory that is used for the first time is slow, so this uses all of the collector's free room.
        void LitterUntilACollection()
        {
            int seen = GC.CollectionCount(0);
            while (allocates && GC.CollectionCount(0) == seen) Litter = new byte[1000];
        }

        void PlayOneSample()
        {
            for (long i = 0; i < SampleFrames; i++) simulation.Frame();
        }

        /// One short sample: its nanoseconds, those that it lost to other programs, and its collections.
        public ulong[] Sample()
        {
            // Another process has had the caches.
            PlayOneSample();
            int seen = GC.CollectionCount(0);
            Watch watch = Watch.Start();
            PlayOneSample();
            long took = Clock.Now() - watch.StartTime;
            long lostNanos = watch.Lost(took);
            return new[] { (ulong)took, (ulong)lostNanos, (ulong)(GC.CollectionCount(0) - seen) };
        }

        /// The stretch's frames, its nanoseconds and those of them that it lost; 1 if it tells how often
        /// the collector runs; and then the frame and nanoseconds of each pause.
        public ulong[] Figures()
        {
            var figures = new ulong[4 + 2 * collections];
            figures[0] = (ulong)frames;
            figures[1] = (ulong)(nanos + lost);
            figures[2] = (ulong)lost;
            figures[3] = isCutShort ? 0ul : 1ul;
            for (int i = 4; i < figures.Length; i++) figures[i] = (ulong)pauses[i - 4];
            return figures;
        }

        /// Plays from just after a full collection.
        public void PlayFrames(long count)
        {
            while (count % batch != 0 || cycle > 1 && cycle % batch != 0) batch--;
            GC.Collect();
            Play(count, 0);
        }

        /// Plays from the end of one collection to the end of another, so that each is paid for in full.
        /// Where they are very far apart it stops without one: their share is then too small to show.
        public void PlayBriefly()
        {
            LitterUntilACollection();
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

        /// Time off the CPU is left out of the pauses and of `nanos`.
        void Play(long leastFrames, long leastNanos)
        {
            bool needsACollection = allocates && leastFrames == 0;
            int seen = GC.CollectionCount(0);
            Watch watch = Watch.Start();
            long last = watch.StartTime, paused = 0, cycleOfPause = -1;
            frames = nanos = lost = collections = 0;
            while (true)
            {
                for (long i = 0; i < batch; i++) simulation.Frame();
                long now = Clock.Now();
                long took = now - last;
                int count = GC.CollectionCount(0);
                if (count != seen || now - watch.StartTime > WatchNanos)
                {
                    long offTheCpu = count != seen ? watch.OffTheCpu(took) : watch.Lost(took);
                    took -= offTheCpu;
                    if (count == seen) lost += offTheCpu;
                    watch = Watch.Start();
                    now = watch.StartTime;
                }
                frames += batch;
                nanos += took;
                for (int i = seen; i < count && collections < MostPauses; i++, collections++)
                {
                    pauses[2 * collections] = frames - 1;
                    paused += pauses[2 * collections + 1] = took / (count - seen);
                    cycleOfPause = (frames - 1) / cycle;
                }
                seen = count;
                last = now;
                if (collections == MostPauses || nanos > Longest && frames % cycle == 0) break;
                if (frames < leastFrames || nanos < leastNanos || cycle > 1 && frames % cycle != 0) continue;
                if (!needsACollection || cycleOfPause >= (frames - batch) / cycle || nanos > LongestWait) break;
            }
            // A pause is what the collection added to its batch.
            long ordinary = (nanos - paused) / Math.Max(1, frames / batch - collections);
            for (int i = 0; i < collections; i++) pauses[2 * i + 1] = Math.Max(1, pauses[2 * i + 1] - ordinary);
        }
    }
}
