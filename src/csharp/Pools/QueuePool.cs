// Idle bullets wait in a `Queue`, filled in advance.
//
// - Cost: the same few steps for each shot at any size, and no garbage.
// - Pitfall: when the queue is empty, the shot is dropped.
// - Choose it when you know the most bullets that you will need.

using System;
using System.Collections.Generic;

namespace Patterns
{
    public sealed class QueuePool : IBulletPool
    {
        readonly Queue<Bullet> idle;

        public QueuePool(Func<Bullet> create, int capacity)
        {
            idle = new Queue<Bullet>(capacity);
            for (int i = 0; i < capacity; i++) idle.Enqueue(create());
        }

        public Bullet Get() => idle.Count > 0 ? idle.Dequeue() : null;

        public void Release(Bullet bullet) => idle.Enqueue(bullet);
    }
}
