namespace Patterns
{
    /// An engine-like bullet that owns four more objects: costly to build, cheap to reset.
    public sealed class Prefab : Bullet
    {
        public readonly string Name;
        public readonly float[] Transform = new float[16];
        public readonly Vec2[] Collider = { new Vec2(-1, -1), new Vec2(1, -1), new Vec2(1, 1), new Vec2(-1, 1) };
        public readonly Vec2[] Trail = new Vec2[16];
        public int TrailLength;

        public Prefab(string original)
        {
            Name = original + "(Clone)";
            Transform[0] = Transform[5] = Transform[10] = Transform[15] = 1;
        }

        public override void Launch(Shot shot)
        {
            base.Launch(shot);
            TrailLength = 0;
        }
    }
}
