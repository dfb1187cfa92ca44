namespace Patterns
{
    /// A position or a movement. In Unity, `Vector2` does this job.
    public struct Vec2
    {
        public float X, Y;

        public Vec2(float x, float y) { X = x; Y = y; }

        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);

        public bool IsWithin(float length) => X * X + Y * Y < length * length;

        /// This movement, with neither part larger than `limit`.
        public Vec2 Capped(float limit) => new Vec2(Clamp(X, limit), Clamp(Y, limit));

        static float Clamp(float part, float limit) => part < -limit ? -limit : part > limit ? limit : part;
    }
}
