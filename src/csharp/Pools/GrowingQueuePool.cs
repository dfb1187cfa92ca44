// A queue that adds 100 bullets whenever fewer than 10 are idle.
//
// - Cost: as the plain queue, until it grows. Then one shot pays for 100 objects.
// - Pitfall: it grows when the game is busiest, and never shrinks.
// - Choose it when you cannot know the peak.

using System;
using System.Collections.Generic;

namespace Patterns
{
    public sealed class GrowingQueuePool : IBulletPool
    {
        const int Batch = 100, Low = 10;

        readonly Func<Bullet> create;
        readonly Queue<Bullet> idle = new Queue<Bullet>();

        /// It starts with one batch, whatever the capacity.
        public GrowingQueuePool(Func<Bullet> create, int capacity)
        {
            this.create = create;
            Grow();
        }

        public Bullet Get()
        {
            if (idle.Count < Low) Grow();
            return idle.Dequeue();
        }

        public void Release(Bullet bullet) => idle.Enqueue(bullet);

        void Grow()
        {
            for (int i = 0; i < Batch; i++) idle.Enqueue(create());
        }
    }
}
