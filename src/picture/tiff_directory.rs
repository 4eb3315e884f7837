//! A look at a TIFF file's tags that needs neither the whole file nor a picture that the `tiff` crate accepts.

const NEW_SUBFILE_TYPE: u16 = 254;
const IMAGE_WIDTH: u16 = 256;
const COMPRESSION: u16 = 259;
pub(super) const PHOTOMETRIC: u16 = 262;
const SUB_DIRECTORIES: u16 = 330;
const DNG_VERSION: u16 = 50706;

/// The first image file directory of a TIFF or BigTIFF file.
pub(super) struct Directory<'a> {
    file: &'a [u8],
    is_big_endian: bool,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    word: usize,
}

impl<'a> Directory<'a> {
    /// `None` if the file is no TIFF.
    pub fn first(file: &'a [u8]) -> Option<Self> {
        let (is_big_endian, word) = match file.first_chunk()? {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => return None,
        };
        Some(Self { file, is_big_endian, word })
    }

    fn number(&self, at: usize, length: usize) -> Option<usize> {
        let bytes = self.file.get(at..)?.get(..length)?.iter();
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        usize::try_from(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) }).ok()
    }

    /// Where the single value of `tag` lies in the file, and its length.
    pub fn place(&self, tag: u16) -> Option<(usize, usize)> {
        const SHORT: usize = 3;
        let (start, count_length) = (self.number(self.word, self.word)?, if self.word == 4 { 2 } else { 8 });
        let entries = (0..self.number(start, count_length)?).map(|n| start + count_length + n * (4 + 2 * self.word));
        let (entry, _) =
            entries.map_while(|at| Some((at, self.number(at, 2)?))).find(|&(_, id)| id == usize::from(tag))?;
        let (at, length) = (entry + 4 + self.word, if self.number(entry + 2, 2)? == SHORT { 2 } else { 4 });
        (at + length <= self.file.len()).then_some((at, length))
    }

    /// The single value of `tag`.
    pub fn value(&self, tag: u16) -> Option<usize> {
        self.place(tag).and_then(|(at, length)| self.number(at, length))
    }
}

/// Whether the file is one of the RAW formats that pass for TIFF: DNG, NEF, ARW, PEF, SRW, 3FR and their kin.
pub(super) fn is_camera_raw(file: &[u8]) -> bool {
    const COLOUR_FILTER_ARRAY: usize = 32803;
    const LINEAR_RAW: usize = 34892;
    const MAKERS_COMPRESSIONS: [usize; 6] = [32767, 32769, 32770, 34713, 65000, 65535];
    let Some(directory) = Directory::first(file) else { return false };
    let has = |tag| directory.place(tag).is_some();
    // Most put a thumbnail, or no picture at all, where a TIFF has its picture, and the sensor data below it.
    let is_stand_in = !has(IMAGE_WIDTH) || directory.value(NEW_SUBFILE_TYPE).is_some_and(|flags| flags & 1 == 1);
    has(DNG_VERSION)
        || is_stand_in && has(SUB_DIRECTORIES)
        || matches!(directory.value(PHOTOMETRIC), Some(COLOUR_FILTER_ARRAY | LINEAR_RAW))
        || directory.value(COMPRESSION).is_some_and(|method| MAKERS_COMPRESSIONS.contains(&method))
}
