// A reusable `ObjectPool<T>`: a stack that starts empty, and creates an object when it has none.
//
// - Cost: the same few steps for each shot, and no garbage once it has grown.
// - Pitfall: it grows during play, and lets go of whatever comes back past its maximum size.
// - Choose it by default. In Unity, use `UnityEngine.Pool.ObjectPool<T>` in place of the one below.

using System;
using System.Collections.Generic;

namespace Patterns
{
    public sealed class GenericPool : IBulletPool
    {
        readonly ObjectPool<Bullet> bullets;

        public GenericPool(Func<Bullet> create, int capacity)
        {
            bullets = new ObjectPool<Bullet>(create, defaultCapacity: capacity, maxSize: capacity);
        }

        public Bullet Get() => bullets.Get();

        public void Release(Bullet bullet) => bullets.Release(bullet);
    }

    /// Behaves as Unity's does in a shipped game, where nothing checks for a double release.
    public sealed class ObjectPool<T> where T : class
    {
        readonly Stack<T> idle;
        readonly Func<T> create;
        readonly Action<T> onGet, onRelease, onDestroy;
        readonly int maxSize;

        public ObjectPool(Func<T> create, Action<T> onGet = null, Action<T> onRelease = null,
                          Action<T> onDestroy = null, int defaultCapacity = 10, int maxSize = 10000)
        {
            idle = new Stack<T>(defaultCapacity);
            this.create = create;
            this.onGet = onGet;
            this.onRelease = onRelease;
            this.onDestroy = onDestroy;
            this.maxSize = maxSize;
        }

        public T Get()
        {
            T item = idle.Count > 0 ? idle.Pop() : create();
            onGet?.Invoke(item);
            return item;
        }

        public void Release(T item)
        {
            onRelease?.Invoke(item);
            if (idle.Count < maxSize) idle.Push(item);
            else onDestroy?.Invoke(item);
        }
    }
}
