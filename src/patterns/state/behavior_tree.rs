//! A behaviour tree of selector, sequence, condition and action nodes, walked from the root in
//! every frame.
//!
//! ```text
//! Selector
//! |- Sequence: Condition(player in range), Action(chase)
//! `- Action(patrol)
//! ```
//!
//! - **Cost:** an indirect call per node visited, and a tree per agent. It never allocates later.
//! - **Pitfall:** a tree has no transitions, so an action must notice for itself that it has
//!   taken over from another.
//! - **Choose it** when behaviours have priorities, and a state machine would need an arrow from
//!   every state to every other.

use super::machines::guard::{Chase, GIVE_UP, Guard, Patrol, SIGHT};
use super::{Machine, State};

/// The guard's tree, and the memory that its nodes share.
pub struct BehaviorTree {
    root: Box<dyn Node>,
    board: Blackboard,
}

#[derive(Default)]
struct Blackboard {
    is_chasing: bool,
    patrol: Patrol,
    chase: Chase,
}

trait Node {
    /// Returns whether the node succeeded.
    fn tick(&self, board: &mut Blackboard, guard: &mut Guard) -> bool;
}

/// Tries its children until one succeeds.
struct Selector(Vec<Box<dyn Node>>);
/// Runs its children until one fails.
struct Sequence(Vec<Box<dyn Node>>);
struct Condition<F>(F);
struct Action<F>(F);

impl Node for Selector {
    fn tick(&self, board: &mut Blackboard, guard: &mut Guard) -> bool {
        self.0.iter().any(|child| child.tick(board, guard))
    }
}

impl Node for Sequence {
    fn tick(&self, board: &mut Blackboard, guard: &mut Guard) -> bool {
        self.0.iter().all(|child| child.tick(board, guard))
    }
}

impl<F: Fn(&Blackboard, &Guard) -> bool> Node for Condition<F> {
    fn tick(&self, board: &mut Blackboard, guard: &mut Guard) -> bool {
        self.0(board, guard)
    }
}

impl<F: Fn(&mut Blackboard, &mut Guard)> Node for Action<F> {
    fn tick(&self, board: &mut Blackboard, guard: &mut Guard) -> bool {
        self.0(board, guard);
        true
    }
}

fn player_in_range(board: &Blackboard, guard: &Guard) -> bool {
    guard
        .to_player
        .is_within(if board.is_chasing { GIVE_UP } else { SIGHT })
}

fn chase(board: &mut Blackboard, guard: &mut Guard) {
    if !board.is_chasing {
        board.patrol.exit(guard);
        board.chase.enter(guard);
        board.is_chasing = true;
    }
    board.chase.update(guard);
}

fn patrol(board: &mut Blackboard, guard: &mut Guard) {
    if board.is_chasing {
        board.chase.exit(guard);
        board.patrol.enter(guard);
        board.is_chasing = false;
    }
    board.patrol.update(guard);
}

impl Machine<Guard> for BehaviorTree {
    fn start(guard: &mut Guard) -> Self {
        let pursue = Sequence(vec![
            Box::new(Condition(player_in_range)),
            Box::new(Action(chase)),
        ]);
        let root = Box::new(Selector(vec![Box::new(pursue), Box::new(Action(patrol))]));
        let mut board = Blackboard::default();
        board.patrol.enter(guard);
        Self { root, board }
    }

    #[inline]
    fn frame(&mut self, guard: &mut Guard) -> bool {
        let was_chasing = self.board.is_chasing;
        self.root.tick(&mut self.board, guard);
        self.board.is_chasing != was_chasing
    }
}
