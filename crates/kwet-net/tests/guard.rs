//! It has a process of its own, since a guard hears the panics of every thread.

use kwet_net::catch_failure;

#[test]
fn a_failure_on_the_cards_thread_becomes_an_error_with_its_first_cause() {
    assert_eq!(catch_failure(|| 7), Ok(7));
    let failure = catch_failure(|| {
        let card = std::thread::spawn(|| panic!("out of\n memory"));
        card.join().expect("the card answers")
    });
    assert_eq!(failure, Err::<(), _>("out of memory".into()));
    assert_eq!(catch_failure(|| 8), Ok(8));
}
