using System;

namespace Patterns
{
    /// A slime that idles, chases a player who comes near, dies, and respawns.
    public sealed class Slime : IAgent
    {
        public const uint RespawnFrames = 20;
        const uint Health = 3;
        const float Scent = 10;
        static readonly StateId[] All = { StateId.Idle, StateId.Chase, StateId.Dead };

        public float Position, ToPlayer;
        public uint Damage, Deaths, FramesAlive;

        public StateId[] States => All;
        public IState Create(StateId id) => id == StateId.Dead ? new DeadState(this) : (IState)new AliveState(this, id == StateId.Chase);

        public StateId DecideAlive() => Damage >= Health ? StateId.Dead : Math.Abs(ToPlayer) < Scent ? StateId.Chase : StateId.Idle;
        public void Slide() => Position += ToPlayer < 0 ? -1f : 1f;
        public void Respawn() { Damage = 0; Position = 0; }

        sealed class AliveState : IState
        {
            readonly Slime slime;
            readonly bool chases;
            uint frames;

            public AliveState(Slime slime, bool chases) { this.slime = slime; this.chases = chases; }

            public StateId Decide() => slime.DecideAlive();
            public void Enter() => frames = 0;
            public void Update() { if (chases) slime.Slide(); frames++; }
            public void Exit() => slime.FramesAlive += frames;
        }

        sealed class DeadState : IState
        {
            readonly Slime slime;
            uint framesLeft;

            public DeadState(Slime slime) { this.slime = slime; }

            public StateId Decide() => framesLeft == 0 ? StateId.Idle : StateId.Dead;
            public void Enter() { framesLeft = RespawnFrames; slime.Deaths++; }
            public void Update() => framesLeft--;
            public void Exit() => slime.Respawn();
        }
    }
}
