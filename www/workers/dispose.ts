// The bindings free wasm objects at the end of a `using` block only if this symbol exists before they load.
if (!Symbol.dispose) Object.assign(Symbol, { dispose: Symbol.for("Symbol.dispose") });
