//! The store, against a real browser's IndexedDB.
#![cfg(target_arch = "wasm32")]

use js_sys::{Array, Function, Reflect, Uint8Array};
use lookalike::browser::Store;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

async fn open(name: &str) -> Result<Store, JsValue> {
    Store::open(name.into(), Closure::<dyn Fn()>::new(|| ()).into_js_value().unchecked_into()).await
}

async fn fresh(name: &str) -> Store {
    Store::destroy(name.into()).await.unwrap();
    open(name).await.unwrap()
}

fn changes<const N: usize>(pairs: [(&str, JsValue); N]) -> Array {
    pairs.iter().map(|(key, value)| Array::of2(&(*key).into(), value)).collect()
}

async fn read(store: &Store, key: &str) -> JsValue {
    store.read(vec![key.into()]).await.unwrap().get(0)
}

fn name_of(error: &JsValue) -> JsValue {
    Reflect::get(error, &"name".into()).unwrap()
}

#[wasm_bindgen_test]
async fn rows_are_there_after_reopening() {
    let store = fresh("reopen").await;
    store.write(changes([("bytes", Uint8Array::from(&[1, 2, 3][..]).into())])).await.unwrap();
    store.close();
    assert_eq!(Uint8Array::from(read(&open("reopen").await.unwrap(), "bytes").await).to_vec(), [1, 2, 3]);
}

#[wasm_bindgen_test]
async fn disk_and_memory_list_and_delete_alike() {
    for store in [fresh("alike").await, Store::in_memory()] {
        store
            .write(changes([("a/1", 1.into()), ("a/é", 2.into()), ("a/3", 3.into()), ("b/1", 4.into())]))
            .await
            .unwrap();
        store.write(changes([("a/3", JsValue::UNDEFINED)])).await.unwrap();
        assert_eq!(store.keys("a/".into()).await.unwrap().to_vec(), ["a/1", "a/é"]);
        assert!(read(&store, "a/3").await.is_undefined());
    }
}

#[wasm_bindgen_test]
async fn a_write_that_fails_half_way_leaves_nothing() {
    let store = fresh("atomic").await;
    let unstorable = Function::new_no_args("").into();
    assert!(store.write(changes([("first", 1.into()), ("second", unstorable)])).await.is_err());
    assert!(read(&store, "first").await.is_undefined());
}

#[wasm_bindgen_test]
async fn deleting_a_database_closes_those_who_use_it() {
    let is_closed = Rc::new(Cell::new(false));
    let flag = is_closed.clone();
    let store =
        Store::open("deleted".into(), Closure::once_into_js(move || flag.set(true)).unchecked_into()).await.unwrap();
    Store::destroy("deleted".into()).await.unwrap();
    assert!(is_closed.get());
    assert_eq!(name_of(&store.write(changes([("late", 1.into())])).await.unwrap_err()), "InvalidStateError");
}

#[wasm_bindgen_test]
async fn a_newer_database_is_refused() {
    idb::Database::builder("newer").version(99).build().await.unwrap().close();
    assert_eq!(name_of(&open("newer").await.err().unwrap()), "VersionError");
}
