namespace Patterns
{
    /// Something that reacts to a new score.
    public interface IScoreObserver
    {
        void OnScore(uint score);
    }

    /// Tells listeners that the score changed, in the order in which they subscribed.
    public interface IScorePublisher
    {
        void Subscribe(IScoreObserver listener);
        void Unsubscribe(IScoreObserver listener);
        void Publish(uint score);
    }

    /// What the player sees.
    public sealed class Hud
    {
        public uint Shown, Best;
        /// Stands in for drawing: each reaction leaves a mark, and their order matters.
        public ulong Screen;

        public void Draw(uint mark) => Screen = (Screen << 7 | Screen >> 57) + mark;
    }

    /// Shows the score.
    public sealed class ScoreDisplay : IScoreObserver
    {
        public Hud Hud;
        public uint Slot;

        public void OnScore(uint score)
        {
            Hud.Shown = score;
            Hud.Draw(score ^ Slot);
        }
    }

    /// Shows the points still needed to reach a goal.
    public sealed class Quest : IScoreObserver
    {
        public Hud Hud;
        public uint Goal;

        public void OnScore(uint score) => Hud.Draw(Goal > score ? Goal - score : 0);
    }

    /// Remembers the best score that it has seen.
    public sealed class BestScore : IScoreObserver
    {
        public Hud Hud;
        uint best;

        public void OnScore(uint score)
        {
            if (score > best) best = score;
            if (score > Hud.Best) Hud.Best = score;
            Hud.Draw(best);
        }
    }
}
