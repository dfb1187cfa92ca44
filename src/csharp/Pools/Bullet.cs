namespace Patterns
{
    /// How a bullet starts.
    public struct Shot
    {
        public Vec2 Position, Velocity;
        public uint Frames, Id;
    }

    /// A small plain bullet. In Unity it would be a component on a `GameObject`.
    public class Bullet
    {
        public Vec2 Position, Velocity;
        public uint FramesLeft, Id;
        /// Unity's `activeSelf`: set on launch, and cleared before the bullet goes back to its pool.
        public bool Active;

        /// Readies a new or used bullet. Whatever this forgets to reset, the shot inherits from the
        /// one before: the classic pooling bug.
        public virtual void Launch(Shot shot)
        {
            Position = shot.Position;
            Velocity = shot.Velocity;
            FramesLeft = shot.Frames;
            Id = shot.Id;
            Active = true;
        }

        /// Moves one frame on. Returns true if its time is up, or it has hit the target at the origin.
        public bool Fly(float targetRadius)
        {
            Position.X += Velocity.X;
            Position.Y += Velocity.Y;
            if (FramesLeft > 0) FramesLeft--;
            return FramesLeft == 0 || Position.IsWithin(targetRadius);
        }
    }

    /// Where a gun gets its bullets. Each pool is given `create`, which in Unity calls `Instantiate`.
    public interface IBulletPool
    {
        /// A bullet to launch, or null if there is none and the shot must be dropped.
        Bullet Get();
        void Release(Bullet bullet);
    }
}
