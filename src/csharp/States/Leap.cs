namespace Patterns
{
    /// A player's movement up and down: grounded until the button is pressed, and then in a jump.
    public sealed class Leap : IAgent
    {
        public const float TakeOff = 3, Gravity = 0.25f;
        static readonly StateId[] All = { StateId.Grounded, StateId.Jump };

        public float Height;
        public bool Button;
        public uint FramesGrounded;

        public StateId[] States => All;
        public IState Create(StateId id) => id == StateId.Grounded ? new GroundedState(this) : (IState)new JumpState(this);

        sealed class GroundedState : IState
        {
            readonly Leap leap;
            uint frames;

            public GroundedState(Leap leap) { this.leap = leap; }

            public StateId Decide() => leap.Button ? StateId.Jump : StateId.Grounded;
            public void Enter() => frames = 0;
            public void Update() => frames++;
            public void Exit() => leap.FramesGrounded += frames;
        }

        sealed class JumpState : IState
        {
            readonly Leap leap;
            float rise;

            public JumpState(Leap leap) { this.leap = leap; }

            public StateId Decide() => leap.Height <= 0 ? StateId.Grounded : StateId.Jump;
            public void Enter() => rise = TakeOff;
            public void Update() { leap.Height += rise; rise -= Gravity; }
            public void Exit() => leap.Height = 0;
        }
    }
}
