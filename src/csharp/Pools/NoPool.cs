// No pool: a new object for each shot, as with `Instantiate` and `Destroy`.
//
// - Cost: an allocation for each shot, and later a collection.
// - Pitfall: an ordinary frame looks cheap. The cost comes all at once, when the collector runs.
// - Choose it when shots are rare.

using System;

namespace Patterns
{
    public sealed class NoPool : IBulletPool
    {
        readonly Func<Bullet> create;

        public NoPool(Func<Bullet> create, int capacity) { this.create = create; }

        public Bullet Get() => create();

        // Nothing refers to the bullet any more, so it is garbage.
        public void Release(Bullet bullet) { }
    }
}
