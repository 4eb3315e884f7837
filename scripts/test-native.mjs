// The checks that need no browser and no built page: Rust's format, lints and native tests. `npm test` runs this.
import { run } from "./shell.mjs";
import { TARGET } from "./toolchain.mjs";

run("cargo", ["fmt", "--check"]);
run("cargo", ["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run("cargo", ["clippy", "--locked", "--lib", "--tests", "--target", TARGET, "--", "-D", "warnings"]);
run("cargo", ["test", "--locked", "--tests", ...(process.env.LOOKALIKE_DATA ? ["--", "--include-ignored"] : [])]);
run("cargo", ["test", "--locked", "--doc"]);
