// A `List` of delegates, called in turn.
//
// - Cost: one delegate call for each listener. Subscribing and leaving each create a delegate.
// - Pitfall: a lambda cannot be removed unless you kept it, since an equal-looking one is not equal.
// - Choose it when a reaction is a line or two, and needs no type of its own.

using System;
using System.Collections.Generic;

namespace Patterns
{
    public sealed class CallbackList : IScorePublisher
    {
        readonly List<Action<uint>> callbacks = new List<Action<uint>>();

        public void Subscribe(IScoreObserver listener) => callbacks.Add(listener.OnScore);

        public void Unsubscribe(IScoreObserver listener) => callbacks.Remove(listener.OnScore);

        public void Publish(uint score)
        {
            for (int i = 0; i < callbacks.Count; i++) callbacks[i](score);
        }
    }
}
