// A new state on every transition, with a stored action that is switched from enter to update.
//
// - Cost: a state and two delegates as garbage for each transition, and one more call in each frame.
// - Pitfall: `action = state.Update` looks free, and creates a delegate. As usually taught, entering
//   also takes a whole frame and nothing calls exit. This one does neither, so that all agree.
// - Choose it when a state has phases of its own, which the action can step through.

using System;

namespace Patterns
{
    public sealed class DelegateStateMachine : IStateMachine
    {
        readonly IAgent agent;
        StateId id;
        IState state;
        Action action;

        public static IStateMachine Start(IAgent agent) => new DelegateStateMachine(agent);

        DelegateStateMachine(IAgent agent)
        {
            this.agent = agent;
            id = agent.States[0];
            state = agent.Create(id);
            Enter();
        }

        public bool Frame()
        {
            StateId next = state.Decide();
            bool changes = next != id;
            if (changes)
            {
                state.Exit();
                id = next;
                state = agent.Create(next);
                action = EnterAndUpdate;
            }
            action();
            return changes;
        }

        void Enter()
        {
            state.Enter();
            action = state.Update;
        }

        void EnterAndUpdate()
        {
            Enter();
            action();
        }
    }
}
