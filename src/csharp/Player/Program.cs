using System;

namespace Patterns.Player
{
    /// Plays one case: `player TWIN check|time`. patternbench generates the class `Twins`, which
    /// knows each twin by its name, and ends the process.
    public static class Program
    {
        /// One of the game's other objects. The collector has to visit each.
        sealed class SceneObject
        {
            public SceneObject Parent;
            public Vec2 Position;
        }

        public static int Main(string[] arguments)
        {
            try
            {
                Play(arguments[0], arguments[1] == "time");
                return 0;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine("it threw " + error.GetType().Name + ": " + error.Message);
                return 1;
            }
        }

        static void Play(string twin, bool isTimed)
        {
            int cycle = Pipe.Number(), warmUp = Pipe.Number(), checkedFrames = Pipe.Number();
            int profiledFrames = Pipe.Number(), longPlay = Pipe.Number(), sceneObjects = Pipe.Number();
            Func<Simulation> setUp = Twins.Read(twin);

            var scene = new SceneObject[isTimed ? sceneObjects : 0];
            for (int i = 0; i < scene.Length; i++) scene[i] = new SceneObject { Parent = scene[i / 8], Position = new Vec2(i, i) };
            Simulation simulation = setUp();
            for (int i = 0; i < warmUp; i++) simulation.Frame();
            if (isTimed)
            {
                var window = new Window(simulation, cycle);
                ReplyAndWait();
                if (longPlay > 0) window.PlayFrames(longPlay);
                else window.PlayBriefly();
                if (simulation.HasRunDry) throw new Exception("it began to drop shots while it was timed; does it lose objects?");
                ReplyAndWait(window.Figures());
                ReplyAndWait(TimeEachFrame(setUp(), profiledFrames));
            }
            else
            {
                ReplyAndWait(Check(simulation, checkedFrames));
            }
            GC.KeepAlive(scene);
        }

        /// So that no process is at work while another is timed.
        static void ReplyAndWait(params ulong[] numbers)
        {
            Pipe.Reply(numbers);
            Pipe.Number();
        }

        /// The checksum, the operations, and the bytes where the runtime counts them.
        static ulong[] Check(Simulation simulation, int frames)
        {
            ulong operations = simulation.Operations;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < frames; i++) simulation.Frame();
            ulong bytes = (ulong)(GC.GetAllocatedBytesForCurrentThread() - before);
            operations = simulation.Operations - operations;
            // Much has been allocated by now, so a runtime that says 0 does not count.
            return before > 0 ? new[] { simulation.Checksum(), operations, bytes } : new[] { simulation.Checksum(), operations };
        }

        /// From a new start, now that the code is compiled.
        static ulong[] TimeEachFrame(Simulation simulation, int frames)
        {
            var times = new ulong[frames];
            GC.Collect();
            for (int i = 0; i < frames; i++)
            {
                long start = Window.Now();
                simulation.Frame();
                times[i] = (ulong)Math.Max(1, Window.Now() - start);
            }
            return times;
        }
    }
}
