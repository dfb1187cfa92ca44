namespace Patterns
{
    public enum StateId { Idle, Patrol, Chase, Dead, Run, Grounded, Jump }

    /// One thing that an agent can be doing.
    public interface IState
    {
        /// Which state the agent should be in now. Naming this one changes nothing.
        StateId Decide();
        /// Starts afresh. It must reset all of the state's data, because the state may be reused.
        void Enter();
        void Update();
        void Exit();
    }

    /// Something that has states.
    public interface IAgent
    {
        /// Every state. The agent starts in the first.
        StateId[] States { get; }
        IState Create(StateId id);
    }

    /// Holds an agent's current state. Each machine has a static `Start` that makes one for an agent.
    public interface IStateMachine
    {
        /// Decides, exits, enters and updates, in that order. Returns true if the state changed.
        bool Frame();
    }
}
