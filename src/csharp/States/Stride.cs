namespace Patterns
{
    /// A player's movement along the ground: idle while the stick is centred, and running otherwise.
    public sealed class Stride : IAgent
    {
        static readonly StateId[] All = { StateId.Idle, StateId.Run };

        public float X, Stick;
        public uint FramesRested;

        public StateId[] States => All;
        public IState Create(StateId id) => id == StateId.Idle ? new IdleState(this) : (IState)new RunState(this);

        public StateId FollowStick() => Stick == 0 ? StateId.Idle : StateId.Run;

        /// Gathers speed and moves. Returns the new speed.
        public float Run(float speed)
        {
            if (speed < 2) speed += 0.25f;
            X += Stick * speed;
            return speed;
        }

        sealed class IdleState : IState
        {
            readonly Stride stride;
            uint frames;

            public IdleState(Stride stride) { this.stride = stride; }

            public StateId Decide() => stride.FollowStick();
            public void Enter() => frames = 0;
            public void Update() => frames++;
            public void Exit() => stride.FramesRested += frames;
        }

        sealed class RunState : IState
        {
            readonly Stride stride;
            float speed;

            public RunState(Stride stride) { this.stride = stride; }

            public StateId Decide() => stride.FollowStick();
            public void Enter() => speed = 0;
            public void Update() => speed = stride.Run(speed);
            public void Exit() { }
        }
    }
}
