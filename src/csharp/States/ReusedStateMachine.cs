// Each agent builds its states once, and switches between them.
//
// - Cost: no garbage after the start, but every agent holds every state for life.
// - Pitfall: a state remembers its last visit. `Enter` must reset every field.
// - Choose it when transitions are frequent.

namespace Patterns
{
    public sealed class ReusedStateMachine : IStateMachine
    {
        readonly StateId[] ids;
        readonly IState[] states;
        StateId id;
        IState current;

        public static IStateMachine Start(IAgent agent) => new ReusedStateMachine(agent);

        ReusedStateMachine(IAgent agent)
        {
            ids = agent.States;
            states = new IState[ids.Length];
            for (int i = 0; i < ids.Length; i++) states[i] = agent.Create(ids[i]);
            ChangeState(ids[0]);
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
            int place = 0;
            while (ids[place] != next) place++;
            id = next;
            current = states[place];
            current.Enter();
        }
    }
}
