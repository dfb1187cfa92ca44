// A new state object on every transition: `ChangeState(new ChaseState())`.
//
// - Cost: one piece of garbage for each transition, and nothing between transitions.
// - Pitfall: `if (next == current)` compares a fresh object with an old one, and is never true.
//   Compare ids.
// - Choose it when transitions are rare. A new state can never hold stale data.

namespace Patterns
{
    public sealed class NewStateMachine : IStateMachine
    {
        readonly IAgent agent;
        StateId id;
        IState current;

        public static IStateMachine Start(IAgent agent) => new NewStateMachine(agent);

        NewStateMachine(IAgent agent)
        {
            this.agent = agent;
            ChangeState(agent.States[0]);
        }

        public bool Frame()
        {
            StateId next = current.Decide();
            bool changes = next != id;
            if (changes) ChangeState(next);
            current.Update();
            return changes;
        }

        void ChangeState(StateId next)
        {
            current?.Exit();
            id = next;
            current = agent.Create(next);
            current.Enter();
        }
    }
}
