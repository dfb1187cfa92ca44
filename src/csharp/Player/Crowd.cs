using System;

namespace Patterns.Player
{
    /// Plays a script through many agents, each with its own state machine.
    public sealed class Crowd : Simulation
    {
        enum Cast { Guards, Slimes, Players }

        Actor[] actors;
        /// Two numbers for each of 65,536 frames.
        sbyte[] senses;
        ushort frame;

        public static Func<Simulation> Read(Func<IAgent, IStateMachine> start)
        {
            var cast = (Cast)Pipe.Number();
            int agents = Pipe.Number();
            sbyte[] senses = Pipe.List<sbyte>();
            return () =>
            {
                var crowd = new Crowd { actors = new Actor[agents], senses = senses };
                for (int i = 0; i < agents; i++)
                {
                    if (cast == Cast.Guards) crowd.actors[i] = new GuardActor(start);
                    else if (cast == Cast.Slimes) crowd.actors[i] = new SlimeActor(start);
                    else crowd.actors[i] = new PlayerActor(start);
                }
                return crowd;
            };
        }

        public override void Frame()
        {
            // Each agent reads from its own place, as in Rust's `Ring`.
            ushort place = frame++;
            uint transitions = 0;
            foreach (Actor actor in actors)
            {
                transitions += actor.Act(senses[2 * place], senses[2 * place + 1]);
                place += 40503;
            }
            Operations += transitions;
        }

        public override ulong Checksum()
        {
            ulong sum = Digest(Operations);
            foreach (Actor actor in actors) sum += Digest(actor.Observed());
            return sum;
        }

        abstract class Actor
        {
            /// Plays one frame, and returns the number of transitions.
            public abstract uint Act(sbyte first, sbyte second);
            public abstract ulong[] Observed();
        }

        sealed class GuardActor : Actor
        {
            readonly Guard guard = new Guard();
            readonly IStateMachine machine;

            public GuardActor(Func<IAgent, IStateMachine> start) { machine = start(guard); }

            public override uint Act(sbyte x, sbyte y)
            {
                guard.ToPlayer.X = x;
                guard.ToPlayer.Y = y;
                return machine.Frame() ? 1u : 0u;
            }

            public override ulong[] Observed() => new[] { guard.Alarms, guard.FramesPatrolled, guard.FramesChased, Bits(guard.Position) };
        }

        sealed class SlimeActor : Actor
        {
            readonly Slime slime = new Slime();
            readonly IStateMachine machine;

            public SlimeActor(Func<IAgent, IStateMachine> start) { machine = start(slime); }

            public override uint Act(sbyte toPlayer, sbyte damage)
            {
                slime.ToPlayer = toPlayer;
                slime.Damage += (uint)damage;
                return machine.Frame() ? 1u : 0u;
            }

            public override ulong[] Observed() => new[] { Bits(new Vec2(slime.Position, 0)), slime.Deaths, slime.FramesAlive };
        }

        sealed class PlayerActor : Actor
        {
            readonly Stride stride = new Stride();
            readonly Leap leap = new Leap();
            readonly IStateMachine striding, leaping;

            public PlayerActor(Func<IAgent, IStateMachine> start)
            {
                striding = start(stride);
                leaping = start(leap);
            }

            public override uint Act(sbyte stick, sbyte button)
            {
                stride.Stick = stick;
                leap.Button = button != 0;
                return (striding.Frame() ? 1u : 0u) + (leaping.Frame() ? 1u : 0u);
            }

            public override ulong[] Observed() => new[] { stride.FramesRested, leap.FramesGrounded, Bits(new Vec2(stride.X, leap.Height)) };
        }
    }
}
