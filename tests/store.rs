//! The database, against a real browser's IndexedDB.
#![cfg(target_arch = "wasm32")]

use js_sys::{Function, Reflect, Uint8Array};
use lookalike::browser::Database;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

async fn open(name: &str) -> Result<Database, JsValue> {
    Database::open(name, || ()).await
}

async fn fresh(name: &str) -> Database {
    Database::destroy(name).await.unwrap();
    open(name).await.unwrap()
}

fn changes<const N: usize>(pairs: [(&str, JsValue); N]) -> [(String, JsValue); N] {
    pairs.map(|(key, value)| (key.to_owned(), value))
}

async fn read(store: &Database, key: &str) -> JsValue {
    store.read(&[key.into()]).await.unwrap().remove(0)
}

fn name_of(error: &JsValue) -> JsValue {
    Reflect::get(error, &"name".into()).unwrap()
}

#[wasm_bindgen_test]
async fn rows_are_there_after_reopening() {
    let store = fresh("reopen").await;
    store.write(&changes([("bytes", Uint8Array::from(&[1, 2, 3][..]).into())])).await.unwrap();
    store.close();
    assert_eq!(Uint8Array::from(read(&open("reopen").await.unwrap(), "bytes").await).to_vec(), [1, 2, 3]);
}

#[wasm_bindgen_test]
async fn a_prefix_lists_all_its_keys_and_no_others() {
    let store = fresh("prefix").await;
    store.write(&changes(["a/1", "a/é", "a/3", "a/\u{ffff}z", "a0"].map(|key| (key, 1.into())))).await.unwrap();
    store.write(&changes([("a/3", JsValue::UNDEFINED)])).await.unwrap();
    assert_eq!(store.keys("a/").await.unwrap(), ["a/1", "a/é", "a/\u{ffff}z"]);
    assert_eq!(store.keys("").await.unwrap().len(), 4);
}

#[wasm_bindgen_test]
async fn a_write_that_fails_half_way_leaves_nothing() {
    let store = fresh("atomic").await;
    let unstorable = Function::new_no_args("").into();
    assert!(store.write(&changes([("first", 1.into()), ("second", unstorable)])).await.is_err());
    assert!(read(&store, "first").await.is_undefined());
}

#[wasm_bindgen_test]
async fn deleting_a_database_closes_those_who_use_it() {
    let is_closed = Rc::new(Cell::new(false));
    let flag = is_closed.clone();
    let store = Database::open("deleted", move || flag.set(true)).await.unwrap();
    Database::destroy("deleted").await.unwrap();
    assert!(is_closed.get());
    assert_eq!(name_of(&store.write(&changes([("late", 1.into())])).await.unwrap_err()), "InvalidStateError");
}

#[wasm_bindgen_test]
async fn a_newer_database_is_refused() {
    idb::Database::builder("newer").version(99).build().await.unwrap().close();
    assert_eq!(name_of(&open("newer").await.err().unwrap()), "VersionError");
}
