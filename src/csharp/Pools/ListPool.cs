// Idle bullets wait in a `List`. A shot takes index 0, and a bullet returns to the end.
//
// - Cost: no garbage and no search, but `RemoveAt(0)` moves every other idle bullet down one place.
// - Pitfall: the emptier the screen, the longer the list and the slower each shot.
// - Choose it never: take from the end, or use a queue.

using System;
using System.Collections.Generic;

namespace Patterns
{
    public sealed class ListPool : IBulletPool
    {
        readonly List<Bullet> idle;

        public ListPool(Func<Bullet> create, int capacity)
        {
            idle = new List<Bullet>(capacity);
            for (int i = 0; i < capacity; i++) idle.Add(create());
        }

        public Bullet Get()
        {
            if (idle.Count == 0) return null;
            Bullet bullet = idle[0];
            idle.RemoveAt(0);
            return bullet;
        }

        public void Release(Bullet bullet) => idle.Add(bullet);
    }
}
