// A C# `event`, with `+=` and `-=`.
//
// - Cost: one delegate call for each listener. A change can copy the whole list of delegates.
// - Pitfall: a listener that forgets `-=` is kept alive, and called, after its object is destroyed.
// - Choose it when listeners seldom change, or must change in the middle of an event.

using System;

namespace Patterns
{
    public sealed class ScoreEvent : IScorePublisher
    {
        public event Action<uint> ScoreChanged;

        public void Subscribe(IScoreObserver listener) => ScoreChanged += listener.OnScore;

        public void Unsubscribe(IScoreObserver listener) => ScoreChanged -= listener.OnScore;

        public void Publish(uint score) => ScoreChanged?.Invoke(score);
    }
}
