//! Real files in many encodings. These need ImageMagick, and `LOOKALIKE_DATA` to name the data folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use lookalike::picture::{Format, Picture, inspect, prepare};
use moxcms::ColorProfile;

use crate::tests::support::in_data;

/// The files in the subfolders of `formats`, and the camera photos.
fn files() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = entries(in_data("formats")).filter(|path| path.is_dir()).chain([in_data("camera")]);
    let files: Vec<PathBuf> = folders.flat_map(entries).collect();
    assert!(!files.is_empty());
    files
}

/// The gamma that a PNG file states, unless that is about sRGB's.
fn png_gamma(path: &Path) -> Option<f64> {
    let file = std::fs::read(path).ok().filter(|file| file.starts_with(b"\x89PNG"))?;
    let chunk = &file[memchr::memmem::find(&file, b"\0\0\0\x04gAMA")? + 8..];
    let gamma = f64::from(u32::from_be_bytes(*chunk.first_chunk()?)) / 1e5;
    ((gamma * 2.2 - 1.0).abs() > 0.05).then_some(gamma)
}

/// ImageMagick's rendering at the size of `like`: the first frame, upright, in sRGB, on white.
fn independent_rendering(path: &Path, srgb: &Path, like: &Picture) -> Vec<u8> {
    let size = format!("{}x{}!", like.width(), like.height());
    // ImageMagick heeds a PNG's gamma only if it is 1, so it is told to ignore that, and given the curve by hand.
    let by_hand = png_gamma(path).map(|gamma| {
        let to_linear = ["-channel", "RGB", "-gamma", &gamma.to_string(), "+channel", "-set", "colorspace", "RGB"];
        to_linear.iter().chain(&["-colorspace", "sRGB"]).map(|word| word.to_string()).collect::<Vec<_>>()
    });
    let output = Command::new("convert")
        .args([&format!("{}[0]", path.display()), "-coalesce", "-auto-orient"])
        .args(path.extension().filter(|&kind| kind == "png").map_or(&[][..], |_| &["-set", "colorspace", "sRGB"]))
        .args(by_hand.unwrap_or_default())
        .args(["-profile".as_ref(), srgb.as_os_str(), "-colorspace".as_ref(), "sRGB".as_ref()])
        .args([
            "-background",
            "white",
            "-alpha",
            "remove",
            "-filter",
            "triangle",
            "-resize",
            &size,
            "-depth",
            "8",
            "rgb:-",
        ])
        .output()
        .expect("ImageMagick is installed");
    assert_eq!(output.stdout.len(), like.rgb().len(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn every_file_is_read_and_matches_an_independent_rendering() {
    let srgb = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/srgb.icc");
    std::fs::write(&srgb, ColorProfile::new_srgb().encode().unwrap()).unwrap();
    let mut faults = Vec::new();
    for path in files() {
        let (file, name) = (std::fs::read(&path).unwrap(), path.display().to_string());
        let header = inspect(&file).unwrap_or_else(|error| panic!("{name}: {error}"));
        if matches!(header.format, Format::Avif | Format::Heic) {
            continue;
        }
        let prepared = prepare(file[..].into()).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(prepared.damaged, name.contains("shortened"), "{name}");
        assert_eq!(prepared.width > prepared.height, prepared.picture.width() > prepared.picture.height(), "{name}");

        // A working copy that was made is lossy, and sharper than a plain reduction.
        let (picture, tolerance) = match prepared.working_copy {
            Some(_) => (prepared.picture.shrunk(96), 2.0),
            None => (prepared.picture, 1.0),
        };
        let expected = independent_rendering(&path, &srgb, &picture);
        let total: f64 = picture.rgb().iter().zip(&expected).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
        if total > tolerance * expected.len() as f64 {
            faults.push(format!("{name} is off by {:.1} levels", total / expected.len() as f64));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
