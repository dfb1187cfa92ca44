using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Patterns.Player
{
    /// Plays one case and exits: `player SCRIPT TWIN check|time REPLY`. The reply is JSON.
    /// patternbench generates the class `Twins`, which knows each twin by its name.
    public static class Program
    {
        /// One of the game's other objects. The collector has to visit each.
        sealed class SceneObject
        {
            public SceneObject Parent;
            public Vec2 Position;
        }

        static readonly StringBuilder Reply = new StringBuilder();

        public static int Main(string[] arguments)
        {
            int code = 0;
            try
            {
                Play(new BinaryReader(File.OpenRead(arguments[0])), arguments[1], arguments[2] == "time");
            }
            catch (Exception error)
            {
                Reply.Clear().Append(error.GetBaseException().GetType().Name + ": " + error.GetBaseException().Message);
                code = 1;
            }
            File.WriteAllText(arguments[3], Reply.ToString());
    #if BOEHM
            // This runtime would wait two seconds before it ends.
            _exit(code);
    #endif
            return code;
        }

        [DllImport("libc")]
        static extern void _exit(int code);

        static void Play(BinaryReader script, string name, bool isTimed)
        {
            int cycle = script.ReadInt32(), warmUp = script.ReadInt32(), checkedFrames = script.ReadInt32();
            int profiledFrames = script.ReadInt32(), longPlay = script.ReadInt32(), sceneObjects = script.ReadInt32();
            Func<Simulation> setUp = Twins.Read(script, name);

            var scene = new SceneObject[isTimed ? sceneObjects : 0];
            for (int i = 0; i < scene.Length; i++) scene[i] = new SceneObject { Parent = scene[i / 8], Position = new Vec2(i, i) };
            Simulation simulation = setUp();
            for (int i = 0; i < warmUp; i++) simulation.Frame();
            if (isTimed) Time(simulation, cycle, longPlay);
            else Check(simulation, checkedFrames);
            if (isTimed) TimeEachFrame(setUp, profiledFrames);
            GC.KeepAlive(scene);
        }

        static void Check(Simulation simulation, int frames)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            ulong operations = simulation.Operations;
            for (int i = 0; i < frames; i++) simulation.Frame();
            long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
            // Much has been allocated by now, so a runtime that says 0 does not count.
            Reply.Append("{\"bytes\":").Append(before > 0 ? bytes.ToString() : "null");
            Reply.Append(",\"operations\":").Append(simulation.Operations - operations);
            Reply.Append(",\"checksum\":\"").Append(simulation.Checksum().ToString("x")).Append("\"}");
        }

        static void Time(Simulation simulation, int cycle, int longPlay)
        {
            var window = new Window(simulation, cycle);
            if (longPlay > 0) window.PlayFrames(longPlay);
            else window.PlayBriefly();
            Reply.Append("{\"played\":");
            Write(new[] { window.Frames, window.Nanos }, 2);
            Reply.Append(",\"pauses\":");
            Write(window.Pauses, 2 * window.Collections);
        }

        /// From a new start, now that the code is compiled.
        static void TimeEachFrame(Func<Simulation> setUp, int frames)
        {
            var times = new long[frames];
            Simulation simulation = frames > 0 ? setUp() : null;
            if (frames > 0) GC.Collect();
            for (int i = 0; i < frames; i++)
            {
                long start = Window.Now();
                simulation.Frame();
                times[i] = Math.Max(1, Window.Now() - start);
            }
            Reply.Append(",\"frames\":");
            Write(times, frames);
            Reply.Append('}');
        }

        static void Write(long[] numbers, int count)
        {
            Reply.Append('[');
            for (int i = 0; i < count; i++)
            {
                // By hand, because Mono takes longer to load its number formats than a round lasts.
                if (i > 0) Reply.Append(',');
                int end = Reply.Length;
                for (long rest = numbers[i]; rest > 0 || Reply.Length == end; rest /= 10) Reply.Insert(end, (char)('0' + rest % 10));
            }
            Reply.Append(']');
        }
    }
}
