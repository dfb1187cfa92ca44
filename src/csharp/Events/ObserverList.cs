// Observer: a `List` of objects behind an interface, notified in turn.
//
// - Cost: one interface call for each listener. Subscribing creates nothing.
// - Pitfall: an observer that leaves during a notification changes the list under the loop.
// - Choose it when listeners are objects with a life of their own.

using System.Collections.Generic;

namespace Patterns
{
    public sealed class ObserverList : IScorePublisher
    {
        readonly List<IScoreObserver> observers = new List<IScoreObserver>();

        public void Subscribe(IScoreObserver listener) => observers.Add(listener);

        public void Unsubscribe(IScoreObserver listener) => observers.Remove(listener);

        public void Publish(uint score)
        {
            for (int i = 0; i < observers.Count; i++) observers[i].OnScore(score);
        }
    }
}
