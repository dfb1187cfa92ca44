using System;

namespace Patterns.Player
{
    /// Plays a script of scores, arrivals and departures through a publisher.
    public sealed class Audience : Simulation
    {
        readonly Hud hud = new Hud();
        IScorePublisher publisher;
        IScoreObserver[] listeners;
        uint[] numbers;
        uint kinds;
        int churn, cursor;

        public static Func<Simulation> Read(Func<IScorePublisher> twin)
        {
            int size = Pipe.Number(), churn = Pipe.Number();
            uint kinds = (uint)Pipe.Number();
            uint[] numbers = Pipe.List<uint>();
            return () =>
            {
                var audience = new Audience
                {
                    publisher = twin(),
                    listeners = new IScoreObserver[size],
                    numbers = numbers,
                    kinds = kinds,
                    churn = churn,
                };
                for (int i = 0; i < size; i++) audience.Arrive(i);
                return audience;
            };
        }

        public override void Frame()
        {
            for (int i = 0; i < churn; i++)
            {
                int leaver = (int)(Next() * (ulong)listeners.Length >> 32), last = listeners.Length - 1;
                publisher.Unsubscribe(listeners[leaver]);
                listeners[leaver] = listeners[last];
                Arrive(last);
            }
            publisher.Publish(Next());
            Operations += (ulong)listeners.Length;
        }

        public override ulong Checksum() => Digest(hud.Screen, hud.Shown, hud.Best);

        // The length is a power of two.
        uint Next() => numbers[++cursor & (numbers.Length - 1)];

        void Arrive(int place)
        {
            uint number = Next();
            if (number % kinds == 0) listeners[place] = new ScoreDisplay { Hud = hud, Slot = number };
            else if (number % kinds == 1) listeners[place] = new Quest { Hud = hud, Goal = number };
            else listeners[place] = new BestScore { Hud = hud };
            publisher.Subscribe(listeners[place]);
        }
    }
}
