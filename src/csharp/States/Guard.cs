namespace Patterns
{
    /// An enemy that walks waypoints, chases a player within sight, and gives up further off.
    public sealed class Guard : IAgent
    {
        public const float Sight = 20, GiveUp = 30;
        static readonly Vec2[] Waypoints = { new Vec2(4, 0), new Vec2(4, 4), new Vec2(0, 4), new Vec2(0, 0) };
        static readonly StateId[] All = { StateId.Patrol, StateId.Chase };

        public Vec2 Position, ToPlayer;
        public uint Alarms, FramesPatrolled, FramesChased;

        public StateId[] States => All;
        public IState Create(StateId id) => id == StateId.Patrol ? new PatrolState(this) : (IState)new ChaseState(this);

        /// Takes a step towards a waypoint, and returns the one to walk to next.
        public int Walk(int waypoint)
        {
            Vec2 way = Waypoints[waypoint] - Position, step = way.Capped(0.5f);
            Position += step;
            return step.X == way.X && step.Y == way.Y ? (waypoint + 1) % Waypoints.Length : waypoint;
        }

        public void RunAtPlayer() => Position += ToPlayer.Capped(1);

        sealed class PatrolState : IState
        {
            readonly Guard guard;
            int waypoint;
            uint frames;

            public PatrolState(Guard guard) { this.guard = guard; }

            public StateId Decide() => guard.ToPlayer.IsWithin(Sight) ? StateId.Chase : StateId.Patrol;
            public void Enter() { waypoint = 0; frames = 0; }
            public void Update() { waypoint = guard.Walk(waypoint); frames++; }
            public void Exit() => guard.FramesPatrolled += frames;
        }

        sealed class ChaseState : IState
        {
            readonly Guard guard;
            uint frames;

            public ChaseState(Guard guard) { this.guard = guard; }

            public StateId Decide() => guard.ToPlayer.IsWithin(GiveUp) ? StateId.Chase : StateId.Patrol;
            public void Enter() { frames = 0; guard.Alarms++; }
            public void Update() { guard.RunAtPlayer(); frames++; }
            public void Exit() => guard.FramesChased += frames;
        }
    }
}
