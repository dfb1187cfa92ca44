// A fixed array, filled in advance. Each shot scans from index 0 for an inactive bullet.
//
// - Cost: no garbage, but a shot walks past the bullets in flight.
// - Pitfall: the scan is invisible with ten bullets and ruinous with ten thousand.
// - Choose it for a handful of objects.

using System;

namespace Patterns
{
    public sealed class ArrayPool : IBulletPool
    {
        readonly Bullet[] bullets;

        public ArrayPool(Func<Bullet> create, int capacity)
        {
            bullets = new Bullet[capacity];
            for (int i = 0; i < capacity; i++) bullets[i] = create();
        }

        public Bullet Get()
        {
            foreach (Bullet bullet in bullets)
            {
                if (!bullet.Active) return bullet;
            }
            return null;
        }

        // The bullet never left the array. Being inactive is what makes it free.
        public void Release(Bullet bullet) { }
    }
}
