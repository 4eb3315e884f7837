//! Learns the vocabulary's two codebooks again. Unless the code has changed, the file comes out the same.

fn main() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/methods/vocabulary/codebooks.bin");
    std::fs::write(path, lookalike::methods::vocabulary::learn_codebooks())?;
    println!("Wrote {path}. If it changed, raise vocabulary::VERSION.");
    Ok(())
}
