//! Tests of the generic `ObjectPool`: its counts, its limits and the order of its callbacks.

use std::cell::RefCell;
use std::rc::Rc;

use patternbench::patterns::pool::{ObjectPool, PoolError};

type Log = Rc<RefCell<Vec<String>>>;

/// A pool of numbered handles that logs each callback.
fn logged() -> (ObjectPool<u32>, Log) {
    let log = Log::default();
    let note = |what: &'static str| {
        let log = Rc::clone(&log);
        move |object: u32| log.borrow_mut().push(format!("{what} {object}"))
    };
    let note_create = note("create");
    let note_get = note("get");
    let note_release = note("release");
    let mut made = 0;
    let create = move || {
        made += 1;
        note_create(made);
        made
    };
    let pool = ObjectPool::new(create)
        .on_get(move |object| note_get(*object))
        .on_release(move |object| note_release(*object))
        .on_destroy(note("destroy"));
    (pool, log)
}

/// The numbers of all objects, of active ones and of idle ones.
fn counts<T>(pool: &ObjectPool<T>) -> [usize; 3] {
    [pool.count_all(), pool.count_active(), pool.count_inactive()]
}

#[test]
fn capacity_creates_nothing_and_the_last_released_is_reused() {
    let (pool, log) = logged();
    let mut pool = pool.with_capacity(50);
    assert_eq!(counts(&pool), [0, 0, 0]);
    let first = pool.get();
    let second = pool.get();
    pool.release(first).unwrap();
    pool.release(second).unwrap();
    assert_eq!(pool.get(), second);
    assert_eq!(
        *log.borrow(),
        [
            "create 1",
            "get 1",
            "create 2",
            "get 2",
            "release 1",
            "release 2",
            "get 2"
        ]
    );
    assert_eq!(counts(&pool), [2, 1, 1]);
}

#[test]
fn the_maximum_limits_idle_objects_only() {
    let (pool, log) = logged();
    let mut pool = pool.with_max_size(1).unwrap();
    let objects = [pool.get(), pool.get()];
    log.take();
    for object in objects {
        pool.release(object).unwrap();
    }
    assert_eq!(*log.borrow(), ["release 1", "release 2", "destroy 2"]);
    assert_eq!(counts(&pool), [1, 0, 1]);
    assert_eq!(pool.with_max_size(0).err(), Some(PoolError::ZeroMaxSize));
}

#[test]
fn the_default_maximum_is_ten_thousand() {
    let mut pool = ObjectPool::new(|| 0_u8);
    pool.prewarm(20_000);
    assert_eq!(pool.count_inactive(), 10_000);
}

#[test]
fn a_duplicate_is_refused_before_any_callback() {
    let (pool, log) = logged();
    let mut pool = pool.with_duplicate_check(u32::eq);
    let handle = pool.get();
    pool.release(handle).unwrap();
    log.take();
    assert_eq!(pool.release(handle), Err(PoolError::AlreadyReleased));
    assert!(log.borrow().is_empty());
    assert_eq!(counts(&pool), [1, 0, 1]);
}

#[test]
fn clearing_and_dropping_destroy_the_idle_objects() {
    let (mut pool, log) = logged();
    pool.prewarm(2);
    let active = pool.get();
    log.take();
    pool.clear();
    assert_eq!(counts(&pool), [1, 1, 0]);
    pool.release(active).unwrap();
    drop(pool);
    assert_eq!(*log.borrow(), ["destroy 1", "release 2", "destroy 2"]);
}
