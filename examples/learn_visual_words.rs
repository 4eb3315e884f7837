//! Learns the codebook of the local features again. Unless the code has changed, the file comes out the same.

fn main() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/methods/local/codebook.bin");
    std::fs::write(path, lookalike::methods::local::learn_codebook())?;
    println!("Wrote {path}. If it changed, raise local::VERSION.");
    Ok(())
}
