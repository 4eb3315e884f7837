//! The chunks of PNG and WebP files, for what the `image` crate does not tell.

/// A chunk's type and content.
pub(super) type Chunk<'a> = (&'a [u8; 4], &'a [u8]);

/// The chunks of a PNG file, as far as they are whole.
pub(super) fn of_png(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.get(8..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
        let chunk = (rest.split_off(..4)?.first_chunk()?, rest.split_off(..length)?);
        let _checksum = rest.split_off(..4)?;
        Some(chunk)
    })
}

/// The chunks of a WebP file, as far as they are whole.
pub(super) fn of_webp(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let kind = rest.split_off(..4)?.first_chunk()?;
        let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
        let content = rest.split_off(..length)?;
        let _padding = rest.split_off(..length % 2);
        Some((kind, content))
    })
}

/// The content of the first chunk of a type.
pub(super) fn find<'a>(mut chunks: impl Iterator<Item = Chunk<'a>>, wanted: &[u8; 4]) -> Option<&'a [u8]> {
    chunks.find(|&(kind, _)| kind == wanted).map(|(_, content)| content)
}
