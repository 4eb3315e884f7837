//! The library's `Job`, on the shell's workers.

use super::failure::{cause, member, settled};
use super::host::Content;
use super::{from_js, to_js};
use crate::exchange::archive::ArchiveEntry;
use crate::library::{self, Arrival, Data, Describing, Preparation, Progress, Region, Result, Task};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Long work that can be watched and cancelled, and the workers that it may use. */
export interface Job {
  readonly signal: AbortSignal;
  /** How many tasks at once keep the workers busy. */
  readonly lanes: number;
  report(progress: Progress): void;
  run(task: Task, inputs: Data[], placement: Placement): Promise<Data>;
  prepare(arrivals: Arrival<Data>[], describing: Describing<Data>): Promise<Preparation<Data>[]>;
  describe(picture: Data, region: Region | undefined, describing: Describing<Data>): Promise<Data>;
  list(archive: Data): Promise<ArchiveEntry[]>;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Job")]
    pub type Job;
    #[wasm_bindgen(method, getter, js_name = lanes)]
    fn js_lanes(this: &Job) -> usize;
    #[wasm_bindgen(method, js_name = report)]
    fn js_report(this: &Job, progress: JsValue);
    #[wasm_bindgen(method, js_name = run)]
    fn js_run(this: &Job, task: JsValue, inputs: JsValue, placement: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = prepare)]
    fn js_prepare(this: &Job, arrivals: JsValue, describing: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = describe)]
    fn js_describe(this: &Job, picture: JsValue, region: JsValue, describing: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = list)]
    fn js_list(this: &Job, archive: &JsValue) -> Promise;
}

impl library::Job<Content> for Job {
    fn lanes(&self) -> usize {
        self.js_lanes()
    }

    fn check(&self) -> Result<()> {
        let signal = member(self, "signal");
        if member(&signal, "aborted").is_truthy() { Err(cause(member(&signal, "reason"))) } else { Ok(()) }
    }

    fn report(&self, progress: Progress) {
        self.js_report(to_js(&progress).unwrap_or_default());
    }

    async fn run(&self, task: Task, inputs: Vec<Content>) -> Result<Content> {
        settled(self.js_run(to_js(&task)?, to_js(&inputs)?, to_js(&task.placement())?)).await.map(Content)
    }

    async fn prepare(
        &self,
        arrivals: Vec<Arrival<Content>>,
        describing: &Describing<Content>,
    ) -> Result<Vec<Preparation<Content>>> {
        from_js(settled(self.js_prepare(to_js(&arrivals)?, to_js(describing)?)).await?)
    }

    async fn describe(
        &self,
        picture: Content,
        region: Option<Region>,
        describing: &Describing<Content>,
    ) -> Result<Vec<u8>> {
        Content(settled(self.js_describe(picture.0, to_js(&region)?, to_js(describing)?)).await?).bytes().await
    }

    async fn list(&self, archive: &Content) -> Result<Vec<ArchiveEntry>> {
        from_js(settled(self.js_list(&archive.0)).await?)
    }
}
