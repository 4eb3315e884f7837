//! The browser as the library's host. What Rust cannot do well there, it asks of the shell's `Platform`.

use super::database::Database;
use super::failure::{cause, member, settled};
use super::store::BrowserStore;
use super::{stopwatch, to_js};
use crate::library::{Broadcast, Data, Host, LibraryError, Result, Seal};
use js_sys::{Function, Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Range;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Bytes that are read on demand, and in parts, as those of a Blob are. */
export interface LazyBytes {
  readonly size: number;
  slice(start: number, end: number): LazyBytes;
  decrypted(): Promise<Uint8Array<ArrayBuffer>>;
}
/** Bytes outside the core's memory. */
export type Data = Blob | Uint8Array<ArrayBuffer> | LazyBytes;
/** How a store holds a file: as a Blob on disk, as plain bytes on disk, or in memory. */
export type FileForm = "blob" | "bytes" | "memory";

/** Encrypts and decrypts the rows of one sealed collection. */
export interface Cipher {
  /** Keys as they are stored, and back. */
  hide(keys: string[]): Promise<string[]>;
  reveal(keys: string[]): Promise<string[]>;
  encrypt(key: string, pieces: Data[]): Promise<Uint8Array<ArrayBuffer>[]>;
  decrypt(key: string, stored: Blob | Uint8Array<ArrayBuffer>): LazyBytes;
}

export interface Platform {
  /** Rejects with an error named `Unreadable` if the bytes are gone. */
  bytesOf(data: Data): Promise<Uint8Array<ArrayBuffer>>;
  join(pieces: Data[], form: FileForm): Promise<Blob | Uint8Array<ArrayBuffer>>;
  /** Gives the function that lets go of the lock, or nothing if it is taken and `waits` is false. */
  lock(name: string, waits: boolean): Promise<(() => void) | undefined>;
  newSeal(passphrase: string): Promise<{ cipher: Cipher; wrapped: Uint8Array }>;
  /** Rejects with an error named `WrongPassphrase`, if it is. */
  unwrapKey(wrapped: Uint8Array<ArrayBuffer>, passphrase: string): Promise<Cipher>;
  /** Passes news on to the catalogues of the other tabs. */
  broadcast(news: Broadcast): void;
  /** Passes news on to this tab's catalogue. */
  hear(news: Broadcast): void;
  announce(library: number | undefined): void;
  random(): number;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Platform")]
    #[derive(Clone)]
    pub type Platform;
    #[wasm_bindgen(method, js_name = bytesOf)]
    fn bytes_of(this: &Platform, data: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn join(this: &Platform, pieces: &JsValue, form: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn lock(this: &Platform, name: &str, waits: bool) -> Promise;
    #[wasm_bindgen(method, js_name = newSeal)]
    fn new_seal(this: &Platform, passphrase: &str) -> Promise;
    #[wasm_bindgen(method, js_name = unwrapKey)]
    fn unwrap_key(this: &Platform, wrapped: Vec<u8>, passphrase: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn broadcast(this: &Platform, news: JsValue);
    #[wasm_bindgen(method)]
    fn hear(this: &Platform, news: JsValue);
    #[wasm_bindgen(method)]
    fn announce(this: &Platform, library: Option<u32>);
    #[wasm_bindgen(method)]
    fn random(this: &Platform) -> u32;

    #[derive(Clone)]
    pub type Cipher;
    #[wasm_bindgen(method)]
    pub(super) fn hide(this: &Cipher, keys: Vec<String>) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn reveal(this: &Cipher, keys: Vec<String>) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn encrypt(this: &Cipher, key: &str, pieces: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn decrypt(this: &Cipher, key: &str, stored: &JsValue) -> JsValue;

    /// A Blob, or something like one.
    type BlobLike;
    #[wasm_bindgen(method, getter)]
    fn size(this: &BlobLike) -> f64;
    #[wasm_bindgen(method)]
    fn slice(this: &BlobLike, start: f64, end: f64) -> JsValue;
}

thread_local! {
    /// A [`Content`] can come from anywhere, so it cannot carry the platform that reads it.
    static PLATFORM: OnceCell<Platform> = const { OnceCell::new() };
}

/// The shell's `Data`. It crosses the boundary as it is.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Content(#[serde(with = "serde_wasm_bindgen::preserve")] pub JsValue);

impl Data for Content {
    fn of(bytes: &[u8]) -> Self {
        Self(Uint8Array::from(bytes).into())
    }

    fn size(&self) -> u64 {
        let array = self.0.dyn_ref::<Uint8Array>();
        array.map_or_else(|| self.0.unchecked_ref::<BlobLike>().size() as u64, |bytes| bytes.length().into())
    }

    fn slice(&self, Range { start, end }: Range<u64>) -> Self {
        Self(match self.0.dyn_ref::<Uint8Array>() {
            Some(bytes) => bytes.subarray(start as u32, end as u32).into(),
            None => self.0.unchecked_ref::<BlobLike>().slice(start as f64, end as f64),
        })
    }

    async fn bytes(&self) -> Result<Vec<u8>> {
        Ok(self.in_memory().await?.0.unchecked_ref::<Uint8Array>().to_vec())
    }

    async fn joined(pieces: &[Self]) -> Result<Vec<u8>> {
        let pieces = to_js(pieces)?;
        let joining = PLATFORM.with(|platform| platform.get().map(|platform| platform.join(&pieces, "bytes")));
        Self(settled(joining.ok_or(LibraryError::Unreadable)?).await?).bytes().await
    }
}

impl Content {
    /// The same bytes in a `Uint8Array`.
    pub(super) async fn in_memory(&self) -> Result<Self> {
        if self.0.is_instance_of::<Uint8Array>() {
            return Ok(self.clone());
        }
        let reading = PLATFORM.with(|platform| platform.get().map(|platform| platform.bytes_of(&self.0)));
        settled(reading.ok_or(LibraryError::Unreadable)?).await.map(Self)
    }
}

/// A Web Lock.
pub struct WebLock(Function);

impl Drop for WebLock {
    fn drop(&mut self) {
        self.0.call0(&JsValue::NULL).ok();
    }
}

/// This tab.
pub struct Browser(Platform);

impl Browser {
    pub fn new(platform: Platform) -> Self {
        Self(PLATFORM.with(|known| known.get_or_init(|| platform).clone()))
    }
}

impl Host for Browser {
    type Data = Content;
    type Store = BrowserStore;
    type Lock = WebLock;
    type Key = Cipher;

    async fn open(&self, database: &str, cipher: Option<Cipher>) -> Result<BrowserStore> {
        let (platform, news) = (self.0.clone(), to_js(&Broadcast::Closed(database.into()))?);
        // Without locks, two tabs would corrupt what they store.
        let open = async {
            self.try_lock(database).await?;
            Database::open(database, move || platform.hear(news.clone())).await.map_err(cause)
        };
        match open.await {
            Err(LibraryError::Failed(_)) => Err(LibraryError::NoStorage),
            opened => Ok(BrowserStore::on_disk(self.0.clone(), opened?, cipher)),
        }
    }

    fn in_memory(&self) -> BrowserStore {
        BrowserStore::in_memory(self.0.clone())
    }

    async fn destroy(&self, database: &str) -> Result<()> {
        Database::destroy(database).await.map_err(cause)
    }

    async fn lock(&self, name: &str) -> Result<WebLock> {
        settled(self.0.lock(name, true)).await.map(|release| WebLock(release.unchecked_into()))
    }

    async fn try_lock(&self, name: &str) -> Result<Option<WebLock>> {
        settled(self.0.lock(name, false)).await.map(|release| release.dyn_into().ok().map(WebLock))
    }

    async fn new_seal(&self, passphrase: &str) -> Result<Seal<Cipher>> {
        let seal = settled(self.0.new_seal(passphrase)).await?;
        Ok(Seal {
            key: member(&seal, "cipher").unchecked_into(),
            wrapped: Content(member(&seal, "wrapped")).bytes().await?,
        })
    }

    async fn unwrap_key(&self, wrapped: &[u8], passphrase: &str) -> Result<Cipher> {
        settled(self.0.unwrap_key(wrapped.to_vec(), passphrase)).await.map(JsCast::unchecked_into)
    }

    fn broadcast(&self, news: Broadcast) {
        self.0.broadcast(to_js(&news).unwrap_or_default());
    }

    fn announce(&self, library: Option<u32>) {
        self.0.announce(library);
    }

    fn now(&self) -> f64 {
        js_sys::Date::now()
    }

    fn zone_offset(time: f64) -> f64 {
        -60_000.0 * js_sys::Date::new(&time.into()).get_timezone_offset()
    }

    fn stopwatch(&self) -> f64 {
        stopwatch()
    }

    fn random(&self) -> u32 {
        self.0.random()
    }
}
