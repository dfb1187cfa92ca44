using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Patterns.Player
{
    /// The time that passes, and how much of it this program spends on a CPU. Outside Linux the CPU
    /// time stands still, and so is never used.
    public static class Clock
    {
        public const long Microsecond = 1000, Millisecond = 1000000;
        static readonly double NanosPerTick = 1e9 / Stopwatch.Frequency;

        /// In some sandboxes the CPU time moves only every 10 ms, which is too coarse for a sample.
        public static bool IsCpuTimeFine()
        {
            long first = CpuTime();
            return CpuTime() > first;
        }

        public static long Now() => (long)(Stopwatch.GetTimestamp() * NanosPerTick);

#if LINUX
        const int ProcessClock = 2, ThisThread = 1, VoluntarySwitches = 16;
        /// Has room for a `timespec` or a `rusage`.
        static readonly long[] Fields = new long[18];

        [DllImport("libc")] static extern int clock_gettime(int clock, ref long fields);
        [DllImport("libc")] static extern int getrusage(int whose, ref long fields);

        /// Of all threads, since a collector may have its own.
        public static long CpuTime()
        {
            clock_gettime(ProcessClock, ref Fields[0]);
            return Fields[0] * 1000 * Millisecond + Fields[1];
        }

        /// How often this thread has given up the CPU of its own accord.
        public static long Waits()
        {
            getrusage(ThisThread, ref Fields[0]);
            return Fields[VoluntarySwitches];
        }
#else
        public static long CpuTime() => 0;

        public static long Waits() => 0;
#endif
    }

    /// Finds how long the program has been off the CPU.
    public struct Watch
    {
        public long StartTime;
        long cpuTime, waits;

        public static Watch Start() => new Watch { waits = Clock.Waits(), cpuTime = Clock.CpuTime(), StartTime = Clock.Now() };

        /// How much of the last `nanos`, which have just ended, was spent off the CPU. They may be only
        /// a part of the time since the start, so this counts only what cannot have come before them.
        public long OffTheCpu(long nanos)
        {
            long beyondCpuTime = nanos - (Clock.CpuTime() - cpuTime);
            return beyondCpuTime > 0 && Clock.IsCpuTimeFine() ? beyondCpuTime : 0;
        }

        /// The same, unless the thread chose to wait, which is part of its work.
        public long Lost(long nanos)
        {
            long offTheCpu = OffTheCpu(nanos);
            return Clock.Waits() == waits ? offTheCpu : 0;
        }
    }
}
