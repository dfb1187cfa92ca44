// An enum and a `switch`. There are no state objects: their data lies in fields.
//
// - Cost: no garbage, and no call to a state.
// - Pitfall: each kind of agent needs a machine of its own, and a new state means editing it.
// - Choose it for a few states that you know in advance.

namespace Patterns
{
    public static class SwitchStateMachine
    {
        public static IStateMachine Start(IAgent agent)
        {
            if (agent is Guard) return new GuardSwitch { Guard = (Guard)agent };
            if (agent is Slime) return new SlimeSwitch { Slime = (Slime)agent };
            if (agent is Stride) return new StrideSwitch { Stride = (Stride)agent };
            return new LeapSwitch { Leap = (Leap)agent };
        }

        sealed class GuardSwitch : IStateMachine
        {
            public Guard Guard;
            StateId state = StateId.Patrol;
            int waypoint;
            uint frames;

            public bool Frame()
            {
                StateId before = state;
                switch (state)
                {
                    case StateId.Patrol:
                        if (!Guard.ToPlayer.IsWithin(Guard.Sight)) break;
                        Guard.FramesPatrolled += frames;
                        state = StateId.Chase;
                        frames = 0;
                        Guard.Alarms++;
                        break;
                    case StateId.Chase:
                        if (Guard.ToPlayer.IsWithin(Guard.GiveUp)) break;
                        Guard.FramesChased += frames;
                        state = StateId.Patrol;
                        frames = 0;
                        waypoint = 0;
                        break;
                }
                if (state == StateId.Patrol) waypoint = Guard.Walk(waypoint);
                else Guard.RunAtPlayer();
                frames++;
                return state != before;
            }
        }

        sealed class SlimeSwitch : IStateMachine
        {
            public Slime Slime;
            StateId state = StateId.Idle;
            uint frames;

            public bool Frame()
            {
                StateId before = state;
                if (state != StateId.Dead) state = Slime.DecideAlive();
                else if (frames == Slime.RespawnFrames) state = StateId.Idle;
                if (state != before)
                {
                    if (before == StateId.Dead) Slime.Respawn();
                    else Slime.FramesAlive += frames;
                    if (state == StateId.Dead) Slime.Deaths++;
                    frames = 0;
                }
                if (state == StateId.Chase) Slime.Slide();
                frames++;
                return state != before;
            }
        }

        sealed class StrideSwitch : IStateMachine
        {
            public Stride Stride;
            StateId state = StateId.Idle;
            uint frames;
            float speed;

            public bool Frame()
            {
                StateId before = state;
                state = Stride.FollowStick();
                switch (state)
                {
                    case StateId.Idle:
                        frames = state == before ? frames + 1 : 1;
                        break;
                    case StateId.Run:
                        if (state != before) Stride.FramesRested += frames;
                        speed = Stride.Run(state == before ? speed : 0);
                        break;
                }
                return state != before;
            }
        }

        sealed class LeapSwitch : IStateMachine
        {
            public Leap Leap;
            StateId state = StateId.Grounded;
            uint frames;
            float rise;

            public bool Frame()
            {
                StateId before = state;
                switch (state)
                {
                    case StateId.Grounded:
                        if (!Leap.Button) break;
                        Leap.FramesGrounded += frames;
                        state = StateId.Jump;
                        rise = Leap.TakeOff;
                        break;
                    case StateId.Jump:
                        if (Leap.Height > 0) break;
                        Leap.Height = 0;
                        state = StateId.Grounded;
                        frames = 0;
                        break;
                }
                if (state == StateId.Grounded)
                {
                    frames++;
                }
                else
                {
                    Leap.Height += rise;
                    rise -= Leap.Gravity;
                }
                return state != before;
            }
        }
    }
}
