//! Tests that every publisher calls the same listeners, in the same order, as a plain list would.

use std::cell::RefCell;
use std::rc::Rc;

use patternbench::patterns::event::*;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Step {
    Subscribe(Listener),
    Unsubscribe(usize),
    Publish(u32),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    // Few distinct listeners, so that duplicates are common.
    let listener = prop_oneof![
        (0..3_u32).prop_map(|slot| Listener::Display(Display { slot })),
        (90..93_u32).prop_map(|goal| Listener::Quest(Quest { goal })),
        Just(Listener::Record(Record::default())),
    ];
    let step = prop_oneof![
        2 => listener.prop_map(Step::Subscribe),
        1 => (0..99_usize).prop_map(Step::Unsubscribe),
        2 => (0..100_u32).prop_map(Step::Publish),
    ];
    prop::collection::vec(step, 0..80)
}

/// The model is a list of listeners in subscription order.
fn follows_the_model<P: Publisher>(steps: &[Step]) {
    let mut publisher = P::default();
    let mut model = Vec::new();
    let mut hud = Hud::default();
    let mut expected = Hud::default();
    for step in steps {
        match step {
            Step::Subscribe(listener) => {
                let subscription = publisher.subscribe(listener.clone());
                model.push((subscription, listener.clone()));
            }
            Step::Unsubscribe(_) if model.is_empty() => {}
            Step::Unsubscribe(index) => {
                let (subscription, _) = model.remove(index % model.len());
                publisher.unsubscribe(subscription);
            }
            &Step::Publish(score) => {
                let event = ScoreChanged(score);
                publisher.publish(event, &mut hud);
                for (_, listener) in &model {
                    match listener {
                        Listener::Display(display) => display.show(event, &mut expected),
                        Listener::Quest(quest) => quest.track(event, &mut expected),
                        Listener::Record(record) => record.keep(event, &mut expected),
                    }
                }
            }
        }
        assert_eq!(hud, expected, "{}", std::any::type_name::<P>());
    }
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn every_publisher_follows_the_model(steps in steps()) {
        follows_the_model::<Callbacks>(&steps);
        follows_the_model::<EventBus>(&steps);
        follows_the_model::<Subject>(&steps);
        follows_the_model::<Multicast>(&steps);
        follows_the_model::<EnumListeners>(&steps);
    }
}

/// A handler that adds its letter to the log.
fn letter(log: &Rc<RefCell<String>>, letter: char) -> Handler {
    let log = Rc::clone(log);
    Rc::new(move |_, _| log.borrow_mut().push(letter))
}

#[test]
fn multicast_keeps_duplicates_and_removes_the_last_match() {
    let event = Multicast::default();
    let log = Rc::default();
    let a = letter(&log, 'A');
    let b = letter(&log, 'B');
    for handler in [&a, &b, &a] {
        event.add(Rc::clone(handler));
    }
    event.invoke(ScoreChanged(0), &mut Hud::default());
    assert_eq!(log.take(), "ABA");
    event.remove(&a);
    event.invoke(ScoreChanged(0), &mut Hud::default());
    assert_eq!(log.take(), "AB");
}

#[test]
fn multicast_changes_apply_from_the_next_dispatch() {
    let event = Rc::new(Multicast::default());
    let log = Rc::default();
    let removed = letter(&log, 'R');
    let added = letter(&log, 'N');
    let weak_event = Rc::downgrade(&event);
    let to_remove = Rc::clone(&removed);
    event.add(Rc::new(move |_, _| {
        let event = weak_event.upgrade().unwrap();
        event.remove(&to_remove);
        event.add(Rc::clone(&added));
    }));
    event.add(removed);
    event.invoke(ScoreChanged(0), &mut Hud::default());
    assert_eq!(log.take(), "R");
    event.invoke(ScoreChanged(0), &mut Hud::default());
    assert_eq!(log.take(), "N");
}

#[test]
fn the_bus_keeps_types_of_event_apart() {
    let mut bus = EventBus::default();
    let mut hud = Hud::default();
    bus.on(|best: u32, hud| hud.best = best);
    bus.on(|shown: u8, hud| hud.shown = shown.into());
    bus.emit(7_u8, &mut hud);
    assert_eq!((hud.shown, hud.best), (7, 0));
}
