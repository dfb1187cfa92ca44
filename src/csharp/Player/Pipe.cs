using System;
using System.Runtime.InteropServices;

namespace Patterns.Player
{
    /// Takes a script and orders on standard input, and gives lines of numbers on standard output.
    public static class Pipe
    {
        public static int Number() => List<int>(4)[0];

        public static float Float() => List<float>(4)[0];

        /// A count of bytes, and then the bytes of so many plain values.
        public static T[] List<T>() where T : struct => List<T>(Number());

        /// The `=` tells the line from whatever a twin or the runtime prints.
        public static void Reply(params ulong[] numbers)
        {
            var line = new byte[21 * numbers.Length + 3];
            int start = line.Length;
            line[--start] = (byte)'\n';
            for (int i = numbers.Length - 1; i >= 0; i--)
            {
                ulong rest = numbers[i];
                do line[--start] = (byte)('0' + rest % 10); while ((rest /= 10) > 0);
                line[--start] = (byte)' ';
            }
            line[--start] = (byte)'=';
            line[--start] = (byte)'\n';
            while (start < line.Length) start += Write(line, start);
        }

        static T[] List<T>(int length) where T : struct
        {
            var bytes = new byte[length];
            for (int got = 0, more; got < length; got += more)
            {
                if ((more = Read(bytes, got)) <= 0) Environment.Exit(1);
            }
            var items = new T[length / Marshal.SizeOf(typeof(T))];
            GCHandle pinned = GCHandle.Alloc(items, GCHandleType.Pinned);
            Marshal.Copy(bytes, 0, pinned.AddrOfPinnedObject(), length);
            pinned.Free();
            return items;
        }

#if LIBC
        // Mono takes longer to compile its own streams than all the rest of a round.
        [DllImport("libc")] static extern IntPtr read(int file, ref byte bytes, IntPtr count);
        [DllImport("libc")] static extern IntPtr write(int file, ref byte bytes, IntPtr count);

        static int Read(byte[] bytes, int start) => (int)read(0, ref bytes[start], (IntPtr)(bytes.Length - start));

        static int Write(byte[] bytes, int start) => (int)write(1, ref bytes[start], (IntPtr)(bytes.Length - start));
#else
        static readonly System.IO.Stream Input = Console.OpenStandardInput(), Output = Console.OpenStandardOutput();

        static int Read(byte[] bytes, int start) => Input.Read(bytes, start, bytes.Length - start);

        static int Write(byte[] bytes, int start)
        {
            Output.Write(bytes, start, bytes.Length - start);
            return bytes.Length - start;
        }
#endif
    }
}
