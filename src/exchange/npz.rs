//! NumPy's NPZ: a ZIP with an NPY file for each named array.

use super::archive;
use npyz::{AutoSerialize, DType, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};
use std::io::{self, Cursor};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// An NPZ file in the making.
pub struct Writer(ZipWriter<Cursor<Vec<u8>>>);

impl Default for Writer {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }
}

impl Writer {
    fn start(&mut self, name: &str) -> io::Result<()> {
        Ok(self.0.start_file(format!("{name}.npy"), SimpleFileOptions::default())?)
    }

    /// Adds a matrix of `rows` rows.
    pub fn matrix<T: AutoSerialize>(&mut self, name: &str, rows: usize, values: &[T]) -> io::Result<()> {
        self.start(name)?;
        let shape = [rows as u64, (values.len() / rows.max(1)) as u64];
        let mut buffered = io::BufWriter::new(&mut self.0);
        let mut array = WriteOptions::new().default_dtype().shape(&shape).writer(&mut buffered).begin_nd()?;
        values.iter().try_for_each(|value| array.push(value))?;
        array.finish()?;
        io::Write::flush(&mut buffered)
    }

    /// Adds texts, as an array that NumPy loads without unpickling.
    pub fn texts(&mut self, name: &str, texts: &[&str]) -> io::Result<()> {
        self.start(name)?;
        let longest = texts.iter().map(|text| text.chars().count()).fold(1, usize::max);
        let dtype = DType::Plain(format!("<U{longest}").parse().map_err(io::Error::other)?);
        let options = WriteOptions::<str>::new().dtype(dtype).shape(&[texts.len() as u64]);
        let mut array = options.writer(&mut self.0).begin_nd()?;
        texts.iter().try_for_each(|text| array.push(text))?;
        array.finish()
    }

    /// The file.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}

/// What an array holds, as far as it matters here.
pub enum Array {
    /// A list of texts.
    Texts(Vec<String>),
    /// Numbers in two dimensions or more, row by row, and the number of rows.
    Matrix(Vec<f32>, usize),
    /// Python's own objects, which only Python can read.
    Pickled,
    /// Anything else.
    Other,
}

fn numbers(file: NpyFile<&[u8]>, kind: TypeChar, bytes: u64) -> io::Result<Option<Vec<f32>>> {
    fn all<T: npyz::Deserialize>(file: NpyFile<&[u8]>, convert: fn(T) -> f32) -> io::Result<Option<Vec<f32>>> {
        file.data().map_err(io::Error::other)?.map(|value| value.map(convert)).collect::<Result<_, _>>().map(Some)
    }
    match (kind, bytes) {
        (TypeChar::Float, 2) => all(file, half::f16::to_f32),
        (TypeChar::Float, 4) => all(file, |value: f32| value),
        (TypeChar::Float, 8) => all(file, |value: f64| value as f32),
        (TypeChar::Int, 1) => all(file, |value: i8| value.into()),
        (TypeChar::Int, 2) => all(file, |value: i16| value.into()),
        (TypeChar::Int, 4) => all(file, |value: i32| value as f32),
        (TypeChar::Int, 8) => all(file, |value: i64| value as f32),
        (TypeChar::Uint, 1) => all(file, |value: u8| value.into()),
        (TypeChar::Uint, 2) => all(file, |value: u16| value.into()),
        (TypeChar::Uint, 4) => all(file, |value: u32| value as f32),
        (TypeChar::Uint, 8) => all(file, |value: u64| value as f32),
        (TypeChar::Bool, _) => all(file, |value: bool| u8::from(value).into()),
        _ => Ok(None),
    }
}

fn array(bytes: &[u8]) -> io::Result<Array> {
    let file = NpyFile::new(bytes)?;
    if file.uses_pickled_array() {
        return Ok(Array::Pickled);
    }
    let DType::Plain(dtype) = file.dtype() else { return Ok(Array::Other) };
    if file.len() > bytes.len() as u64 || dtype.size_field() > bytes.len() as u64 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let (shape, order) = (file.shape().to_vec(), file.order());
    Ok(match (dtype.type_char(), &shape[..]) {
        (TypeChar::UnicodeStr | TypeChar::ByteStr, [_] | [_, 1]) => Array::Texts(file.into_vec()?),
        (kind, &[rows, _, ..]) if rows > 0 => {
            let (Some(values), rows) = (numbers(file, kind, dtype.size_field())?, rows as usize) else {
                return Ok(Array::Other);
            };
            let width = values.len() / rows;
            let by_rows = || (0..values.len()).map(|at| values[at % width * rows + at / width]).collect();
            Array::Matrix(if order == Order::Fortran { by_rows() } else { values }, rows)
        }
        _ => Array::Other,
    })
}

/// The arrays of an NPZ file, by name. Unpacked, they may take `most_bytes` in all.
pub fn read(bytes: &[u8], most_bytes: u64) -> Result<Vec<(String, Array)>, String> {
    let entries = archive::list(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    if entries.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.size)) > most_bytes {
        return Err(format!("Unpacked, the arrays are too large: the limit is {} MB.", most_bytes / 1_000_000));
    }
    let named = entries.iter().filter_map(|entry| Some((entry.path.strip_suffix(".npy")?, entry)));
    let read = |(name, entry): (&str, &archive::ArchiveEntry)| {
        let unreadable = |cause: &dyn std::fmt::Display| format!("The array “{name}” cannot be read ({cause}).");
        let packed = bytes.get(entry.start as usize..entry.end as usize).unwrap_or_default();
        let unpacked = entry.unpack(packed.to_vec()).map_err(|error| unreadable(&error))?;
        Ok((name.to_owned(), array(&unpacked).map_err(|error| unreadable(&error))?))
    };
    named.map(read).collect()
}
