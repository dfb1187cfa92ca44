using System.Runtime.InteropServices;

namespace Patterns.Player
{
    /// One twin being played through a script that Rust wrote.
    public abstract class Simulation
    {
        /// The shots, transitions or deliveries so far.
        public ulong Operations;

        public abstract void Frame();

        /// Whether it has dropped shots, in a script that has room for them all.
        public virtual bool HasRunDry => false;

        /// Digests everything that the game has observed, as Rust's `Checksum` does.
        public abstract ulong Checksum();

        protected static ulong Digest(ulong a, ulong b) => Mix(Mix(Odd, a), b);

        protected static ulong Digest(params ulong[] values)
        {
            ulong sum = Odd;
            foreach (ulong value in values) sum = Mix(sum, value);
            return sum;
        }

        protected static ulong Bits(Vec2 vector) => new Overlay { Vector = vector }.Bits;

        [StructLayout(LayoutKind.Explicit)]
        struct Overlay
        {
            [FieldOffset(0)] public Vec2 Vector;
            [FieldOffset(0)] public ulong Bits;
        }

        const ulong Odd = 0x9e3779b97f4a7c15;

        static ulong Mix(ulong sum, ulong value)
        {
            ulong product = (sum ^ value) * Odd;
            return product << 29 | product >> 35;
        }
    }
}
